#include "llm/message.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/media.h>
#include <ndfc/text.h>

#include "base/dice.h"
#include "proto/items.h"

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define ALPHANUMERICS LETTERS "0123456789"

enum {
    MAX_TOOL_NAME = 64,
    MAX_CALL_ID = 64,
    MAX_DEPTH = 20,
    MAX_TOKENS = 1000000000,
};

ndfc_value *message_open(const ndfc_value *item)
{
    bool is_json = ndfc_type_of(item) == NDFC_TYPE_TEXT;
    ndfc_value *message = is_json ? ndfc_json(ndfc_as_text(item)) : ndfc_share(item);
    if (ndfc_type_of(message) != NDFC_TYPE_MAP)
        ndfc_replace_take(&message, NULL);
    return message;
}

bool message_has_role(const ndfc_value *item, const char *role)
{
    /* Searching is much cheaper than parsing, and a false hit costs only time. */
    if (ndfc_size(item) && !strstr(ndfc_as_text(item), role))
        return false;
    ndfc_value *message = message_open(item);
    bool found = ndfc_is(message, "role", role);
    ndfc_free(message);
    return found;
}

int64_t message_tokens(const ndfc_value *usage, const char *key)
{
    int64_t count = ndfc_get_int(usage, key);
    return count > 0 && count <= MAX_TOKENS ? count : 0;
}

char *message_content_text(const ndfc_value *content)
{
    ndfc_buffer text = {0};
    ndfc_buffer_add_text(&text, ndfc_as_text(content));
    for (size_t i = 0; i < ndfc_count(content); i++) {
        const ndfc_value *part = ndfc_at(content, i);
        if (ndfc_is(part, "type", "text") || ndfc_is(part, "type", "output_text"))
            ndfc_buffer_add_text(&text, ndfc_get_text(part, "text"));
    }
    return ndfc_buffer_finish(&text);
}

bool message_any_picture(const ndfc_value *items)
{
    bool found = false;
    for (size_t i = ndfc_count(items); i > 0 && !found; i--) {
        ndfc_value *message = message_open(ndfc_at(items, i - 1));
        found = ndfc_find(ndfc_get(message, "content"), "type", "image_url") != NULL;
        ndfc_free(message);
    }
    return found;
}

bool message_is_shallow(const ndfc_value *value)
{
    return items_fit_depth(value, MAX_DEPTH);
}

ndfc_value *message_arguments(const ndfc_value *arguments, ndfc_error *error)
{
    const char *json = ndfc_as_text(arguments);
    ndfc_value *args = NULL;
    if (ndfc_type_of(arguments) != NDFC_TYPE_TEXT)
        args = ndfc_share(arguments);
    else if (json[strspn(json, " \t\r\n")] && !ndfc_json_read(json, strlen(json), &args, error))
        return NULL;
    if (!args)
        return ndfc_map();
    if (ndfc_type_of(args) != NDFC_TYPE_MAP)
        ndfc_fail(error, "not a JSON object");
    else if (!message_is_shallow(args))
        ndfc_fail(error, "nested over %d deep", MAX_DEPTH);
    else
        return args;
    ndfc_free(args);
    return NULL;
}

ndfc_value *message_tool_name(const char *name)
{
    char legal[MAX_TOOL_NAME + 1] = "_";
    for (size_t i = 0; i < MAX_TOOL_NAME && name[i]; i++)
        legal[i] = strchr(i ? ALPHANUMERICS "-" : LETTERS, name[i]) ? name[i] : (char)'_';
    return ndfc_text(legal);
}

/* A model may invent a tool name that its own provider refuses in the next request. */
static ndfc_value *wire_call(const ndfc_value *call)
{
    const ndfc_value *args = ndfc_get(call, "args");
    ndfc_value *arguments = ndfc_type_of(args) == NDFC_TYPE_MAP
                                ? ndfc_text_take(ndfc_json_write(args, NDFC_JSON_COMPACT))
                                : ndfc_text("{}");
    ndfc_value *function = NDFC_MAP({"name", message_tool_name(ndfc_get_text(call, "name"))},
                                    {"arguments", arguments});
    return NDFC_MAP({"id", ndfc_text(ndfc_get_text(call, "id"))}, {"type", ndfc_text("function")},
                    {"function", function});
}

ndfc_value *model_assistant_message(const char *text, const ndfc_value *calls,
                                    const ndfc_value *vendor)
{
    bool has_calls = ndfc_count(calls) > 0;
    bool has_text = text && *text;
    ndfc_value *message = NDFC_MAP({"role", ndfc_text("assistant")},
                                   {"content", has_calls && !has_text ? NULL : ndfc_text(text)});
    if (has_calls)
        ndfc_set_take(message, "tool_calls", ndfc_transform(calls, wire_call));
    if (ndfc_count(vendor))
        ndfc_set(message, MESSAGE_VENDOR_KEY, vendor);
    return message;
}

char *model_call_id(uint64_t seed)
{
    char *id = ndfc_alloc(MESSAGE_CALL_ID_SIZE + 1);
    for (size_t i = 0; i < MESSAGE_CALL_ID_SIZE; i++)
        id[i] = ALPHANUMERICS[dice_mix(seed, i) % (sizeof ALPHANUMERICS - 1)];
    return id;
}

bool message_is_plain_id(const char *id)
{
    return strspn(id, ALPHANUMERICS) == MESSAGE_CALL_ID_SIZE && !id[MESSAGE_CALL_ID_SIZE];
}

bool message_is_safe_id(const char *id)
{
    size_t size = strspn(id, ALPHANUMERICS "-_");
    return size && size <= MAX_CALL_ID && !id[size];
}

ndfc_value *model_text_part(const char *text)
{
    return NDFC_MAP({"type", ndfc_text("text")}, {"text", ndfc_text(text)});
}

ndfc_value *model_image_part(const void *data, size_t size)
{
    ndfc_media media = ndfc_media_of(data, size);
    if (!media.is_picture)
        return model_text_part("[unreadable image]");
    char *encoded = ndfc_base64(data, size);
    ndfc_buffer joined = {0};
    ndfc_buffer_printf(&joined, "data:%s;base64,", media.type);
    ndfc_buffer_add_text(&joined, encoded); /* printf would copy it several times over */
    free(encoded);
    ndfc_value *url = ndfc_text_take(joined.data);
    return NDFC_MAP({"type", ndfc_text("image_url")}, {"image_url", NDFC_MAP({"url", url})});
}
