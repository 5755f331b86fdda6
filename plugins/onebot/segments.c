#include "plugins/onebot/segments.h"

#include <string.h>

#include <ndfc/text.h>

#include "proto/prefix.h"

static const char opening[] = "[CQ:";

typedef struct escape {
    const char *written;
    const char *meant;
} escape;

/* The first three apply everywhere, and the last only inside a code. */
static const escape escapes[] = {{"&amp;", "&"}, {"&#91;", "["}, {"&#93;", "]"}, {"&#44;", ","}};
enum {
    IN_TEXT = 3,
    IN_CODE = 4,
};

static const escape *escape_at(const char *at, const char *end, size_t known)
{
    for (size_t i = 0; i < known; i++) {
        size_t size = strlen(escapes[i].written);
        if ((size_t)(end - at) >= size && memcmp(at, escapes[i].written, size) == 0)
            return &escapes[i];
    }
    return NULL;
}

static ndfc_value *unescape(const char *at, const char *end, size_t known)
{
    ndfc_buffer plain = {0};
    while (at < end) {
        const escape *found = *at == '&' ? escape_at(at, end, known) : NULL;
        if (found) {
            ndfc_buffer_add_text(&plain, found->meant);
            at += strlen(found->written);
            continue;
        }
        const char *next = memchr(at + 1, '&', (size_t)(end - at - 1));
        next = next ? next : end;
        ndfc_buffer_add(&plain, at, (size_t)(next - at));
        at = next;
    }
    return ndfc_text_take(ndfc_buffer_finish(&plain));
}

static void add_text(ndfc_value *segments, const char *start, const char *end)
{
    if (start == end)
        return;
    ndfc_value *data = NDFC_MAP({"text", unescape(start, end, IN_TEXT)});
    ndfc_push_take(segments, NDFC_MAP({"type", ndfc_text("text")}, {"data", data}));
}

/* `code` is `type,key=value,key=value]`. */
static void add_code(ndfc_value *segments, const char *code)
{
    const char *at = code + strcspn(code, ",]");
    ndfc_value *type = ndfc_text_sized(code, (size_t)(at - code));
    ndfc_value *data = ndfc_map();
    while (*at == ',') {
        const char *key = at + 1;
        const char *key_end = key + strcspn(key, "=,]");
        at = key_end + strcspn(key_end, ",]");
        if (*key_end == '=')
            ndfc_append_take(data, key, (size_t)(key_end - key),
                             unescape(key_end + 1, at, IN_CODE));
    }
    ndfc_push_take(segments, NDFC_MAP({"type", type}, {"data", data}));
}

ndfc_value *segments_from_cq(const char *text)
{
    ndfc_value *segments = ndfc_list();
    const char *at = text + strcspn(text, "[");
    while (*at) {
        const char *bracket = at + 1 + strcspn(at + 1, "[]");
        if (*bracket == ']' && has_prefix(at, opening)) {
            add_text(segments, text, at);
            add_code(segments, at + strlen(opening));
            text = bracket + 1;
        }
        at = bracket + strcspn(bracket, "[");
    }
    add_text(segments, text, at);
    return segments;
}

ndfc_value *segments_of(const ndfc_value *message)
{
    if (ndfc_type_of(message) == NDFC_TYPE_LIST)
        return ndfc_share(message);
    if (ndfc_type_of(message) == NDFC_TYPE_MAP)
        return NDFC_LIST(ndfc_share(message));
    return segments_from_cq(ndfc_as_text(message));
}
