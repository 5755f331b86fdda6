#include <ndfc/text.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <resolv.h>
#include <utf8proc.h>

enum {
    NAME_MAX_SIZE = 63,
    MOST_MARKS = 32, /* in a row, which is more than any language has */
};

static void buffer_reserve(ndfc_buffer *buffer, size_t extra)
{
    size_t needed = buffer->size + extra + 1;
    if (buffer->data && needed <= buffer->capacity)
        return;
    buffer->capacity = needed > buffer->capacity * 2 ? needed + 128 : buffer->capacity * 2;
    buffer->data = ndfc_resize(buffer->data, buffer->capacity, 1);
}

void ndfc_buffer_add(ndfc_buffer *buffer, const void *data, size_t size)
{
    buffer_reserve(buffer, size);
    if (size)
        memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
}

void ndfc_buffer_add_text(ndfc_buffer *buffer, const char *text)
{
    ndfc_buffer_add(buffer, text, strlen(text));
}

void ndfc_buffer_printf(ndfc_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    ndfc_buffer_add_text(buffer, text);
    free(text);
}

void ndfc_buffer_join(ndfc_buffer *buffer, const char *separator, const char *text)
{
    if (!*text)
        return;
    if (buffer->size)
        ndfc_buffer_add_text(buffer, separator);
    ndfc_buffer_add_text(buffer, text);
}

char *ndfc_buffer_finish(ndfc_buffer *buffer)
{
    char *text = buffer->data ? buffer->data : ndfc_alloc(1);
    *buffer = (ndfc_buffer){0};
    return text;
}

/* Reads one code point and returns its size; a broken byte reads as U+FFFD. */
static size_t next_point(const char *text, int32_t *point)
{
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text, (ssize_t)strnlen(text, 4), point);
    if (size > 0)
        return (size_t)size;
    *point = 0xFFFD;
    return 1;
}

/* Whether each of these eight bytes is from 1 to 127. */
static bool is_plain_word(const char *bytes)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return !((word | (word - ones)) & (ones << 7));
}

size_t ndfc_text_valid_size(const char *text, size_t size)
{
    size_t at = 0;
    while (at < size) {
        if (size - at >= sizeof(uint64_t) && is_plain_word(text + at)) {
            at += sizeof(uint64_t);
            continue;
        }
        if ((signed char)text[at] > 0) {
            at++;
            continue;
        }
        int32_t point = 0;
        ssize_t step = utf8proc_iterate((const uint8_t *)text + at, (ssize_t)(size - at), &point);
        if (step <= 0 || point == 0)
            break;
        at += (size_t)step;
    }
    return at;
}

char *ndfc_text_repair(const char *text, size_t size)
{
    ndfc_buffer repaired = {0};
    for (size_t at = 0; at < size; at++) {
        size_t valid = ndfc_text_valid_size(text + at, size - at);
        ndfc_buffer_add(&repaired, text + at, valid);
        at += valid;
        if (at < size)
            ndfc_buffer_add_text(&repaired, "\uFFFD");
    }
    return ndfc_buffer_finish(&repaired);
}

size_t ndfc_text_length(const char *text)
{
    size_t length = 0;
    int32_t state = 0;
    int32_t previous = 0;
    while (*text) {
        int32_t point = 0;
        text += next_point(text, &point);
        if (!length || utf8proc_grapheme_break_stateful(previous, point, &state))
            length++;
        previous = point;
    }
    return length;
}

size_t ndfc_text_fit(const char *text, size_t limit)
{
    size_t size = strnlen(text, limit);
    while (size && ((uint8_t)text[size] & 0xC0) == 0x80)
        size--;
    return size;
}

/* Whether folding may leave it a combining mark, or take it out from between two. */
static bool is_like_mark(int32_t point)
{
    const utf8proc_property_t *property = utf8proc_get_property(point);
    return property->ignorable || property->category == UTF8PROC_CATEGORY_LM ||
           property->category == UTF8PROC_CATEGORY_MN || property->category == UTF8PROC_CATEGORY_MC;
}

/* utf8proc sorts a row of marks in quadratic time, so a piece ends where such a row grows long.
 * Most text needs only its capitals changed, which is many times quicker than the whole rule. */
static size_t fold_piece(ndfc_buffer *folded, char *text)
{
    bool is_plain = true;
    size_t size = 0;
    for (size_t marks = 0; text[size] && marks < MOST_MARKS;) {
        int32_t point = (uint8_t)text[size];
        if (point >= 'A' && point <= 'Z')
            text[size] = (char)(point - 'A' + 'a');
        size += point < 0x80 ? 1 : next_point(text + size, &point);
        bool stays = point < 0x80 || (point >= 0x4E00 && point <= 0x9FFF);
        marks = !stays && is_like_mark(point) ? marks + 1 : 0;
        is_plain = is_plain && stays;
    }
    if (is_plain) {
        ndfc_buffer_add(folded, text, size);
        return size;
    }
    char *piece = ndfc_must(strndup(text, size));
    char *mapped = ndfc_must(utf8proc_NFKC_Casefold((const uint8_t *)piece));
    ndfc_buffer_add_text(folded, mapped);
    free(mapped);
    free(piece);
    return size;
}

char *ndfc_text_fold(const char *text)
{
    char *valid = ndfc_text_repair(text, strlen(text));
    ndfc_buffer folded = {0};
    for (char *rest = valid; *rest;)
        rest += fold_piece(&folded, rest);
    free(valid);
    return ndfc_buffer_finish(&folded);
}

static bool is_space(int32_t point)
{
    utf8proc_category_t category = utf8proc_category(point);
    return (point >= '\t' && point <= '\r') || category == UTF8PROC_CATEGORY_ZS ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

/* The size of the space that starts here, or 0. */
static size_t space_size(const char *at)
{
    int32_t point = 0;
    size_t size = *at ? next_point(at, &point) : 0;
    return is_space(point) ? size : 0;
}

char *ndfc_text_trim(const char *text)
{
    while (space_size(text))
        text += space_size(text);
    const char *end = text + strlen(text);
    while (end > text) {
        const char *last = end - 1;
        while (last > text && (*last & 0xC0) == 0x80)
            last--;
        if (last + space_size(last) != end)
            break;
        end = last;
    }
    return ndfc_must(strndup(text, (size_t)(end - text)));
}

char *ndfc_text_join(const ndfc_value *texts, const char *separator)
{
    ndfc_buffer joined = {0};
    for (size_t i = 0; i < ndfc_count(texts); i++)
        ndfc_buffer_join(&joined, separator, ndfc_as_text(ndfc_at(texts, i)));
    return ndfc_buffer_finish(&joined);
}

char *ndfc_base64(const void *data, size_t size)
{
    size_t room = (size + 2) / 3 * 4 + 1;
    char *encoded = ndfc_alloc(room);
    b64_ntop(data, size, encoded, room);
    return encoded;
}

ndfc_value *ndfc_from_base64(const char *text)
{
    size_t room = strlen(text) / 4 * 3 + 1;
    unsigned char *bytes = ndfc_alloc(room);
    int size = b64_pton(text, bytes, room);
    ndfc_value *value = size > 0 ? ndfc_bytes(bytes, (size_t)size) : NULL;
    free(bytes);
    return value;
}

static void add_value(ndfc_buffer *out, const ndfc_value *value)
{
    if (ndfc_type_of(value) == NDFC_TYPE_INT)
        ndfc_buffer_printf(out, "%" PRId64, ndfc_as_int(value));
    else if (ndfc_type_of(value) == NDFC_TYPE_FLOAT)
        ndfc_buffer_printf(out, "%g", ndfc_as_float(value));
    else
        ndfc_buffer_add_text(out, ndfc_as_text(value));
}

char *ndfc_render(const char *pattern, const ndfc_value *values)
{
    ndfc_buffer out = {0};
    for (const char *open = strchr(pattern, '{'); open; open = strchr(pattern, '{')) {
        ndfc_buffer_add(&out, pattern, (size_t)(open - pattern));
        char name[NAME_MAX_SIZE + 1] = "";
        size_t size = strcspn(open + 1, "{}");
        if (open[1 + size] == '}' && size <= NAME_MAX_SIZE)
            memcpy(name, open + 1, size);
        if (*name && ndfc_has(values, name)) {
            add_value(&out, ndfc_get(values, name));
            pattern = open + size + 2;
        } else {
            ndfc_buffer_add(&out, open, 1);
            pattern = open + 1;
        }
    }
    ndfc_buffer_add_text(&out, pattern);
    return ndfc_buffer_finish(&out);
}
