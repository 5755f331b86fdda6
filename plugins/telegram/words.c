#include "plugins/telegram/words.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/kit/cut.h"
#include "plugins/kit/incoming.h"
#include "plugins/telegram/chat.h"
#include "proto/prefix.h"

static const char *written(const ndfc_value *message)
{
    return ndfc_get_text(message, ndfc_get(message, "text") ? "text" : "caption");
}

const ndfc_value *words_entities(const ndfc_value *message)
{
    return ndfc_get(message, ndfc_get(message, "text") ? "entities" : "caption_entities");
}

/* The text after as many UTF-16 units as the entity has under `key`. */
static const char *skip(const char *text, const ndfc_value *entity, const char *key)
{
    return text + kit_span(text, (size_t)ndfc_get_int(entity, key), KIT_UTF16);
}

ndfc_value *words_under(const ndfc_value *message, const ndfc_value *entity)
{
    const char *start = skip(written(message), entity, "offset");
    return ndfc_text_sized(start, (size_t)(skip(start, entity, "length") - start));
}

int64_t words_linked_user(const ndfc_value *entity)
{
    const char *number = after_prefix(ndfc_get_text(entity, "url"), "tg://user?id=");
    return number ? chat_number(number) : 0;
}

/* Links come in order and do not overlap. */
static void add_with_links(ndfc_buffer *words, const char *text, const ndfc_value *entities)
{
    const char *rest = text;
    for (size_t i = 0; i < ndfc_count(entities); i++) {
        const ndfc_value *entity = ndfc_at(entities, i);
        const char *url = ndfc_get_text(entity, "url");
        if (!url[0] || words_linked_user(entity))
            continue;

        const char *start = skip(text, entity, "offset");
        const char *end = skip(start, entity, "length");
        bool is_shown = (size_t)(end - start) == strlen(url) && has_prefix(start, url);
        if (is_shown || end <= rest)
            continue;
        ndfc_buffer_add(words, rest, (size_t)(end - rest));
        ndfc_buffer_printf(words, " (%s)", url);
        rest = end;
    }
    ndfc_buffer_add_text(words, rest);
}

static void add_break(ndfc_buffer *words, const char *separator)
{
    if (words->size > 0 && !strchr(" \n", words->data[words->size - 1]))
        ndfc_buffer_add_text(words, separator);
}

/* A rich message is a tree of blocks and styles, whose words stand under a few keys. The reader of
 * JSON has bounded its depth. */
static void add_rich(ndfc_buffer *words, const ndfc_value *node, const char *separator)
{
    static const struct {
        const char *key;
        const char *separator; /* before each of its items */
    } parts[] = {
        {"summary", ""},  {"text", ""},    {"expression", ""}, {"alternative_text", ""},
        {"blocks", "\n"}, {"items", "\n"}, {"cells", " "},     {"caption", ""},
    };
    if (ndfc_type_of(node) == NDFC_TYPE_MAP) {
        for (size_t i = 0; i < NDFC_COUNT(parts); i++)
            add_rich(words, ndfc_get(node, parts[i].key), parts[i].separator);
        if (ndfc_get(node, "url"))
            ndfc_buffer_printf(words, " (%s)", ndfc_get_text(node, "url"));
        return;
    }
    ndfc_buffer_add_text(words, ndfc_as_text(node));
    for (size_t i = 0; i < ndfc_count(node); i++) {
        bool is_row = separator[0] && ndfc_type_of(ndfc_at(node, i)) == NDFC_TYPE_LIST;
        add_break(words, is_row ? "\n" : separator);
        add_rich(words, ndfc_at(node, i), separator);
    }
}

ndfc_value *words_of(const ndfc_value *message)
{
    ndfc_buffer words = {0};
    add_with_links(&words, written(message), words_entities(message));
    if (words.size == 0)
        add_rich(&words, ndfc_get(message, "rich_message"), "");
    ndfc_value *text = kit_incoming_text(words.data ? words.data : "");
    free(words.data);
    return text;
}
