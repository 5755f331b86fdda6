#include "plugins/onebot/reader.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "plugins/kit/url.h"

enum {
    MAX_KEY_BYTES = 32,
    MAX_NAME_BYTES = 300,
};

const ndfc_value *reader_look_up_take(reader *self, const char *action, ndfc_value *params)
{
    ndfc_value *question = qq_action_take(action, params);
    char *key = ndfc_json_write(question, NDFC_JSON_COMPACT);
    bool may_ask = ndfc_count(self->answers) + ndfc_count(self->wanted) < READER_MAX_LOOKUPS;
    if (may_ask && !ndfc_has(self->answers, key)) {
        if (!self->wanted)
            self->wanted = ndfc_map();
        ndfc_set(self->wanted, key, question);
    }
    const ndfc_value *answer = ndfc_get(self->answers, key);
    ndfc_free(question);
    free(key);
    return answer;
}

static const char *first(const ndfc_value *map, const char *keys, bool (*suits)(const char *text))
{
    while (*keys) {
        char key[MAX_KEY_BYTES] = "";
        size_t size = strcspn(keys, " ");
        memcpy(key, keys, size < sizeof key ? size : 0);
        const char *text = ndfc_get_text(map, key);
        if (suits(text))
            return text;
        keys += size + (keys[size] == ' ');
    }
    return "";
}

static bool is_text(const char *text)
{
    return *text != '\0';
}

const char *reader_first_text(const ndfc_value *map, const char *keys)
{
    return first(map, keys, is_text);
}

const char *reader_first_url(const ndfc_value *map, const char *keys)
{
    return first(map, keys, kit_is_web_address);
}

ndfc_value *reader_shorten(const char *text, size_t limit)
{
    size_t size = ndfc_text_fit(text, limit);
    return text[size] ? ndfc_textf("%.*s…", (int)size, text) : ndfc_text(text);
}

void reader_set_name(ndfc_value *map, const char *key, const char *name)
{
    if (*name)
        ndfc_set_take(map, key, reader_shorten(name, MAX_NAME_BYTES));
}
