#include "chat/conversation/shared.h"

#include <math.h>

#include <ndfc/text.h>

int64_t chat_duration_ms(double seconds, int64_t most_ms)
{
    double milliseconds = seconds * SECOND_MS;
    if (isnan(milliseconds) || milliseconds <= 0)
        return 0;
    return milliseconds < (double)most_ms ? llround(milliseconds) : most_ms;
}

ndfc_value *chat_seconds_or_nil(int64_t time_ms)
{
    return time_ms ? ndfc_float((double)time_ms / SECOND_MS) : NULL;
}

ndfc_value *common_for_nobody(const chat *chat)
{
    return NDFC_MAP({FIELD_STREAM_ID, ndfc_text("")}, {FIELD_PLATFORM, ndfc_text("")},
                    {FIELD_CHAT_TYPE, ndfc_text(chat_type_name(CHAT_TYPE_PRIVATE))},
                    {FIELD_NOW, ndfc_float((double)clock_now_ms(chat->clock) / SECOND_MS)});
}

const char *chat_phrase(const chat *chat, const char *key)
{
    return ndfc_get_text(chat->config->phrases, key);
}

char *chat_phrase_with(const chat *chat, const char *key, const char *name, const char *value)
{
    ndfc_value *values = NDFC_MAP({name, ndfc_text(value)});
    char *text = ndfc_render(chat_phrase(chat, key), values);
    ndfc_free(values);
    return text;
}

bool message_is_scripted(const ndfc_value *message)
{
    return ndfc_get_bool(message_extra(message), EXTRA_SCRIPTED);
}

const char *optional_text(const ndfc_value *map, const char *key)
{
    const char *text = ndfc_get_text(map, key);
    return *text ? text : NULL;
}

ndfc_value *only_fields(const ndfc_value *map, const char *const *keys)
{
    ndfc_value *kept = ndfc_map();
    for (; *keys; keys++)
        if (ndfc_get(map, *keys))
            ndfc_set(kept, *keys, ndfc_get(map, *keys));
    return kept;
}

ndfc_value *text_or_nil(const char *text)
{
    return text ? ndfc_text(text) : NULL;
}

ndfc_value *last_items(const ndfc_value *list, int64_t limit)
{
    size_t count = ndfc_count(list);
    ndfc_value *last = ndfc_list();
    for (size_t i = count > (size_t)limit ? count - (size_t)limit : 0; i < count; i++)
        ndfc_push(last, ndfc_at(list, i));
    return last;
}
