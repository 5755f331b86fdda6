#include "chat/inbox/contents.h"

#include <string.h>

#include "proto/fields.h"

static const ndfc_value *quoted_items(const ndfc_value *message, const char *key)
{
    return ndfc_get(message_quoted(message), key);
}

size_t contents_count(const ndfc_value *message, const char *key)
{
    return ndfc_count(quoted_items(message, key)) + ndfc_count(ndfc_get(message, key));
}

const ndfc_value *contents_at(const ndfc_value *message, const char *key, size_t index)
{
    const ndfc_value *quoted = quoted_items(message, key);
    return index < ndfc_count(quoted) ? ndfc_at(quoted, index)
                                      : ndfc_at(ndfc_get(message, key), index - ndfc_count(quoted));
}

/* `holder` is a message or a quote. */
static ndfc_value *with_words(const ndfc_value *holder, const char *key, size_t index,
                              const char *words)
{
    const char *field = strcmp(key, FIELD_IMAGES) == 0 ? FIELD_DESCRIPTION : FIELD_TEXT;
    const ndfc_value *items = ndfc_get(holder, key);
    ndfc_value *changed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(items); i++) {
        ndfc_value *item = ndfc_copy(ndfc_at(items, i));
        if (i == index)
            ndfc_set_take(item, field, ndfc_text(words));
        ndfc_push_take(changed, item);
    }
    ndfc_value *copy = ndfc_copy(holder);
    ndfc_set_take(copy, key, changed);
    return copy;
}

ndfc_value *contents_with_words(const ndfc_value *message, const char *key, size_t index,
                                const char *words)
{
    size_t quoted = ndfc_count(quoted_items(message, key));
    if (index >= quoted)
        return with_words(message, key, index - quoted, words);
    ndfc_value *copy = ndfc_copy(message);
    ndfc_set_take(copy, FIELD_QUOTED, with_words(message_quoted(message), key, index, words));
    return copy;
}
