#include "llm/request.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "llm/message.h"
#include "llm/repair.h"

#define ROUTE "/chat/completions"

char *request_url(const char *base_url)
{
    size_t size = strcspn(base_url, "?");
    const char *query = base_url + size;
    while (size && base_url[size - 1] == '/')
        size--;
    size_t route = strlen(ROUTE);
    if (size >= route && memcmp(base_url + size - route, ROUTE, route) == 0)
        size -= route;
    return ndfc_format("%.*s" ROUTE "%s", (int)size, base_url, query);
}

char *request_public_url(const char *url)
{
    const char *scheme_end = strstr(url, "://");
    const char *authority = scheme_end ? scheme_end + strlen("://") : url;
    const char *at = memrchr(authority, '@', strcspn(authority, "/?"));
    const char *host = at ? at + 1 : authority;
    return ndfc_format("%.*s%.*s", (int)(authority - url), url, (int)strcspn(host, "?"), host);
}

/* A text value holds encoded JSON, and is written as it is. */
static void write_json(ndfc_buffer *out, const ndfc_value *value)
{
    if (ndfc_type_of(value) == NDFC_TYPE_TEXT) {
        ndfc_buffer_add(out, ndfc_as_text(value), ndfc_size(value));
        return;
    }
    char *json = ndfc_json_write(value, NDFC_JSON_COMPACT);
    ndfc_buffer_add_text(out, json);
    free(json);
}

static bool has_tools(const ndfc_value *tools)
{
    return ndfc_count(tools) || strchr(ndfc_as_text(tools), '{');
}

/* Nil removes a field, so that a request can undo a setting of its task. */
static void add_fields(ndfc_value *fields, const ndfc_value *more)
{
    static const char *const reserved[] = {"model", "messages", "tools", "stream"};
    for (size_t i = 0; ndfc_type_of(more) == NDFC_TYPE_MAP && i < ndfc_count(more); i++) {
        if (ndfc_at(more, i))
            ndfc_set(fields, ndfc_key_at(more, i), ndfc_at(more, i));
        else
            ndfc_unset(fields, ndfc_key_at(more, i));
    }
    for (size_t i = 0; i < NDFC_COUNT(reserved); i++)
        ndfc_unset(fields, reserved[i]);
}

static ndfc_value *plain_fields(const model_request *request, const request_target *target,
                                bool with_tools)
{
    ndfc_value *fields = ndfc_map();
    add_fields(fields, target->body);
    add_fields(fields, request->options);
    bool renamed =
        target->quirks & QUIRK_COMPLETION_TOKENS || ndfc_has(fields, "max_completion_tokens");
    if (renamed && ndfc_has(fields, "max_tokens")) {
        if (!ndfc_get(request->options, "max_completion_tokens"))
            ndfc_set(fields, "max_completion_tokens", ndfc_get(fields, "max_tokens"));
        ndfc_unset(fields, "max_tokens");
    }
    if (target->quirks & QUIRK_NO_TEMPERATURE)
        ndfc_unset(fields, "temperature");
    if (!with_tools) {
        ndfc_unset(fields, "tool_choice");
        ndfc_unset(fields, "parallel_tool_calls");
    }
    ndfc_set_take(fields, "model", ndfc_text(target->model));
    return fields;
}

static ndfc_value *with_fields(const ndfc_value *map, const ndfc_value *fields)
{
    if (ndfc_type_of(map) != NDFC_TYPE_MAP || ndfc_type_of(fields) != NDFC_TYPE_MAP)
        return ndfc_share(map);
    ndfc_value *both = ndfc_copy(map);
    ndfc_set_all(both, fields);
    return both;
}

static ndfc_value *spread_vendor(const ndfc_value *message, const ndfc_value *vendor)
{
    ndfc_value *spread = ndfc_copy(message);
    ndfc_replace_take(&spread, with_fields(spread, ndfc_get(vendor, "fields")));
    const ndfc_value *calls = ndfc_get(message, "tool_calls");
    if (!ndfc_count(calls))
        return spread;
    ndfc_value *full_calls = ndfc_list();
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        const ndfc_value *call = ndfc_at(calls, i);
        const ndfc_value *fields = ndfc_get(ndfc_get(vendor, "calls"), ndfc_get_text(call, "id"));
        ndfc_push_take(full_calls, with_fields(call, fields));
    }
    ndfc_set_take(spread, "tool_calls", full_calls);
    return spread;
}

/* The vendor's map is a message's last field, so a long context need not be searched. */
static bool may_hold_vendor(const ndfc_value *item)
{
    size_t size = ndfc_size(item);
    return size < 2 || strcmp(ndfc_as_text(item) + size - 2, "}}") == 0;
}

static void write_message(ndfc_buffer *out, const ndfc_value *item, const request_target *target)
{
    ndfc_value *message = may_hold_vendor(item) ? message_open(item) : NULL;
    if (ndfc_has(message, MESSAGE_VENDOR_KEY)) {
        const ndfc_value *vendor = ndfc_get(message, MESSAGE_VENDOR_KEY);
        bool returns =
            ndfc_is(vendor, "origin", target->origin) && !(target->quirks & QUIRK_NO_VENDOR);
        ndfc_value *outgoing = spread_vendor(message, returns ? vendor : NULL);
        ndfc_unset(outgoing, MESSAGE_VENDOR_KEY);
        write_json(out, outgoing);
        ndfc_free(outgoing);
    } else {
        write_json(out, item);
    }
    ndfc_free(message);
}

static bool is_assistant(const ndfc_value *item)
{
    /* Searching is much cheaper than parsing, and a false hit costs only time. */
    if (ndfc_size(item) && !strstr(ndfc_as_text(item), "\"assistant\""))
        return false;
    ndfc_value *message = message_open(item);
    bool found = ndfc_is(message, "role", "assistant");
    ndfc_free(message);
    return found;
}

static ndfc_value *fitted_messages(const model_request *request, unsigned quirks)
{
    ndfc_value *messages = ndfc_share(request->messages);
    if (request->edited)
        ndfc_replace_take(&messages, repair_pairs(messages));
    if (quirks & QUIRK_NO_TOOLS)
        ndfc_replace_take(&messages, repair_without_tools(messages));
    if (quirks & QUIRK_NO_IMAGES)
        ndfc_replace_take(&messages, repair_without_images(messages));
    if (quirks & QUIRK_PLAIN_IDS)
        ndfc_replace_take(&messages, repair_plain_ids(messages));
    if (quirks & QUIRK_ALTERNATING)
        ndfc_replace_take(&messages, repair_alternating(messages));
    return messages;
}

static void write_messages(ndfc_buffer *out, const model_request *request,
                           const request_target *target)
{
    ndfc_value *messages = fitted_messages(request, target->quirks);
    ndfc_buffer_add_text(out, ",\"messages\":[");
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        ndfc_buffer_add_text(out, i ? "," : "");
        write_message(out, ndfc_at(messages, i), target);
    }
    /* Some servers continue a final assistant message instead of answering, and others refuse
     * it. */
    if (is_assistant(ndfc_last(messages)))
        ndfc_buffer_add_text(out, ",{\"role\":\"user\",\"content\":\"(continue)\"}");
    ndfc_buffer_add_text(out, "]");
    ndfc_free(messages);
}

void request_write_body(ndfc_buffer *out, const model_request *request,
                        const request_target *target)
{
    bool with_tools = has_tools(request->tools) && !(target->quirks & QUIRK_NO_TOOLS);
    ndfc_value *fields = plain_fields(request, target, with_tools);
    write_json(out, fields);
    ndfc_free(fields);
    out->size--; /* reopens the object */
    if (with_tools) {
        ndfc_buffer_add_text(out, ",\"tools\":");
        write_json(out, request->tools);
    }
    write_messages(out, request, target);
    ndfc_buffer_add_text(out, "}");
}
