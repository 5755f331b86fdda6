#include "llm/request.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "llm/message.h"
#include "llm/repair.h"
#include "llm/vendor.h"

char *request_public_url(const char *url)
{
    const char *scheme_end = strstr(url, "://");
    const char *authority = scheme_end ? scheme_end + strlen("://") : url;
    const char *at = memrchr(authority, '@', strcspn(authority, "/?"));
    const char *host = at ? at + 1 : authority;
    return ndfc_format("%.*s%.*s", (int)(authority - url), url, (int)strcspn(host, "?"), host);
}

/* A text value holds encoded JSON, and is written as it is. */
static void write_json(request_body *out, const ndfc_value *value)
{
    if (ndfc_type_of(value) == NDFC_TYPE_TEXT)
        ndfc_buffer_add(&out->text, ndfc_as_text(value), ndfc_size(value));
    else
        body_add_json(out, value);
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

/* A stream has no usage unless that is asked for. */
static void ask_for_stream(ndfc_value *fields, unsigned quirks)
{
    ndfc_set_take(fields, "stream", ndfc_bool(true));
    if (!(quirks & QUIRK_NO_EXTRAS) && !ndfc_has(fields, "stream_options"))
        ndfc_set_take(fields, "stream_options", NDFC_MAP({"include_usage", ndfc_bool(true)}));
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
    if (target->quirks & QUIRKS_OF_FORMAT)
        ndfc_unset(fields, "response_format");
    if (target->quirks & QUIRK_NO_EFFORT && with_tools)
        ndfc_set_take(fields, "reasoning_effort", ndfc_text("none"));
    if (target->quirks & QUIRK_STREAM)
        ask_for_stream(fields, target->quirks);
    if (!with_tools) {
        ndfc_unset(fields, "tool_choice");
        ndfc_unset(fields, "parallel_tool_calls");
    }
    ndfc_set_take(fields, "model", ndfc_text(target->model));
    return fields;
}

static ndfc_value *fitted_messages(const model_request *request, const request_target *target)
{
    unsigned quirks = target->quirks;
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
    ndfc_replace_take(&messages, vendor_return(messages, target->origin, quirks));
    return messages;
}

/* Nothing that is JSON already is parsed or encoded again. */
static void write_chat(request_body *out, const ndfc_value *fields, const ndfc_value *tools,
                       const ndfc_value *messages)
{
    write_json(out, fields);
    out->text.size--; /* reopens the object */
    if (tools) {
        ndfc_buffer_add_text(&out->text, ",\"tools\":");
        write_json(out, tools);
    }
    ndfc_buffer_add_text(&out->text, ",\"messages\":[");
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        ndfc_buffer_add_text(&out->text, i ? "," : "");
        write_json(out, ndfc_at(messages, i));
    }
    if (message_has_role(ndfc_last(messages), "assistant"))
        ndfc_buffer_add_text(&out->text,
                             ",{\"role\":\"user\",\"content\":\"" MESSAGE_CONTINUE "\"}");
    ndfc_buffer_add_text(&out->text, "]}");
}

static void write_translated(request_body *out, ndfc_value *fields, const ndfc_value *tools,
                             const ndfc_value *items, const request_target *target)
{
    ndfc_value *messages = repair_unique_ids(items);
    ndfc_value *list = ndfc_size(tools) ? ndfc_json(ndfc_as_text(tools)) : ndfc_share(tools);
    target->api->translate(&(outgoing){fields, messages, list, target->paused, target->quirks});
    write_json(out, fields);
    ndfc_free(list);
    ndfc_free(messages);
}

void request_write_body(request_body *out, const model_request *request,
                        const request_target *target)
{
    bool with_tools = has_tools(request->tools) && !(target->quirks & QUIRK_NO_TOOLS);
    const ndfc_value *tools = with_tools ? request->tools : NULL;
    ndfc_value *fields = plain_fields(request, target, with_tools);
    ndfc_value *messages = fitted_messages(request, target);
    if (target->api && target->api->translate)
        write_translated(out, fields, tools, messages, target);
    else
        write_chat(out, fields, tools, messages);
    body_finish(out);
    ndfc_free(messages);
    ndfc_free(fields);
}
