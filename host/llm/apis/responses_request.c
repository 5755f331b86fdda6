/* A request for OpenAI's Responses API. The provider stores nothing, so each request is whole. */
#include "llm/apis/api.h"
#include "llm/apis/translate.h"
#include "llm/message.h"
#include "llm/quirk.h"

enum {
    LEAST_MAX_TOKENS = 16,
};

/* Chat completions wrap the details of a tool, a choice or a format in a map named by its type. */
static ndfc_value *flattened(const ndfc_value *wrapped)
{
    const ndfc_value *details = ndfc_get(wrapped, ndfc_get_text(wrapped, "type"));
    if (ndfc_type_of(details) != NDFC_TYPE_MAP)
        return ndfc_share(wrapped);
    ndfc_value *flat = NDFC_MAP({"type", ndfc_share(ndfc_get(wrapped, "type"))});
    ndfc_set_all(flat, details);
    return flat;
}

/* Unless told otherwise, this API makes every property of a schema required. */
static ndfc_value *flattened_lax(const ndfc_value *wrapped)
{
    ndfc_value *flat = flattened(wrapped);
    if (flat != wrapped && !ndfc_get(flat, "strict"))
        ndfc_set_take(flat, "strict", ndfc_bool(false));
    return flat;
}

static void translate_fields(ndfc_value *body, unsigned quirks)
{
    translate_move(body, "max_tokens", NULL, "max_output_tokens");
    translate_move(body, "max_completion_tokens", NULL, "max_output_tokens");
    if (ndfc_get(body, "max_output_tokens") &&
        ndfc_get_int(body, "max_output_tokens") < LEAST_MAX_TOKENS)
        ndfc_set_take(body, "max_output_tokens", ndfc_int(LEAST_MAX_TOKENS));
    translate_move(body, "reasoning_effort", "reasoning", "effort");
    translate_move(body, "verbosity", "text", "verbosity");
    if (ndfc_get(body, "tool_choice"))
        ndfc_set_take(body, "tool_choice", flattened(ndfc_get(body, "tool_choice")));
    if (ndfc_get(body, "response_format"))
        translate_set_take(body, "text", "format",
                           flattened_lax(ndfc_get(body, "response_format")));
    translate_drop_chat_fields(body);
    if (!ndfc_has(body, "store"))
        ndfc_set_take(body, "store", ndfc_bool(false));
    if (!ndfc_has(body, "include") && !(quirks & QUIRK_NO_EXTRAS))
        ndfc_set_take(body, "include", NDFC_LIST(ndfc_text("reasoning.encrypted_content")));
}

static ndfc_value *input_part(const ndfc_value *part)
{
    if (!ndfc_is(part, "type", "image_url"))
        return NDFC_MAP({"type", ndfc_text("input_text")},
                        {"text", ndfc_share(ndfc_get(part, "text"))});
    const ndfc_value *image = ndfc_get(part, "image_url");
    const char *detail = ndfc_get_text(image, "detail");
    return NDFC_MAP({"type", ndfc_text("input_image")},
                    {"image_url", ndfc_share(ndfc_get(image, "url"))},
                    {"detail", ndfc_text(*detail ? detail : "auto")});
}

static ndfc_value *message_item_take(const char *role, ndfc_value *content)
{
    return NDFC_MAP({"type", ndfc_text("message")}, {"role", ndfc_text(role)},
                    {"content", content});
}

static void add_input(ndfc_value *input, const ndfc_value *message, bool is_marked)
{
    ndfc_value *parts = translate_parts(message);
    ndfc_value *content = ndfc_list();
    for (size_t i = 0; i < ndfc_count(parts); i++) {
        ndfc_value *part = input_part(ndfc_at(parts, i));
        if (is_marked && i + 1 == ndfc_count(parts))
            ndfc_set_take(part, "prompt_cache_breakpoint",
                          NDFC_MAP({"mode", ndfc_text("explicit")}));
        ndfc_push_take(content, part);
    }
    const char *role = translate_is_system(message) ? ndfc_get_text(message, "role") : "user";
    if (ndfc_count(content))
        ndfc_push_take(input, message_item_take(role, ndfc_share(content)));
    ndfc_free(content);
    ndfc_free(parts);
}

static ndfc_value *call_item(const ndfc_value *call)
{
    const ndfc_value *function = ndfc_get(call, "function");
    return NDFC_MAP({"type", ndfc_text("function_call")},
                    {"call_id", ndfc_text(ndfc_get_text(call, "id"))},
                    {"name", ndfc_text(ndfc_get_text(function, "name"))},
                    {"arguments", ndfc_text(ndfc_get_text(function, "arguments"))});
}

static void add_answer(ndfc_value *input, const ndfc_value *message)
{
    char *text = translate_text(message);
    ndfc_value *said = text ? message_item_take("assistant", ndfc_text_take(text)) : NULL;
    if (said && ndfc_get(message, "phase"))
        ndfc_set(said, "phase", ndfc_get(message, "phase"));
    ndfc_value *items = translate_lay_out_take(
        message, said, ndfc_transform(ndfc_get(message, "tool_calls"), call_item));
    /* Reasoning is refused unless something follows from it. */
    size_t count = ndfc_count(items);
    while (count && ndfc_is(ndfc_at(items, count - 1), "type", "reasoning"))
        count--;
    for (size_t i = 0; i < count; i++)
        ndfc_push(input, ndfc_at(items, i));
    ndfc_free(items);
}

static ndfc_value *result_item(const ndfc_value *message)
{
    return NDFC_MAP({"type", ndfc_text("function_call_output")},
                    {"call_id", ndfc_text(ndfc_get_text(message, "tool_call_id"))},
                    {"output", ndfc_text_take(message_content_text(ndfc_get(message, "content")))});
}

/* Newer models cache up to the latest message unless marks say otherwise, and this turn's question
 * will read differently in the next. So the system prompt is marked, and the last two questions
 * before this one: the last turn wrote the cache at the first, and the next will read the second.
 */
static bool is_marked(const ndfc_value *messages, size_t index, size_t from, size_t to)
{
    if (!index && translate_is_system(ndfc_at(messages, 0)))
        return true;
    return index >= from && index < to &&
           ndfc_is(ndfc_at(messages, index + 1), "role", "assistant");
}

static ndfc_value *translate_messages(const ndfc_value *messages, bool with_marks)
{
    size_t from = translate_turn_start(messages, 3);
    size_t to = translate_turn_start(messages, 1);
    ndfc_value *input = ndfc_list();
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        if (ndfc_is(message, "role", "assistant"))
            add_answer(input, message);
        else if (ndfc_is(message, "role", "tool"))
            ndfc_push_take(input, result_item(message));
        else
            add_input(input, message, with_marks && is_marked(messages, i, from, to));
    }
    if (!ndfc_count(input) || ndfc_is(ndfc_last(input), "role", "assistant"))
        ndfc_push_take(input, message_item_take("user", ndfc_text(MESSAGE_CONTINUE)));
    return input;
}

void responses_translate(const outgoing *request)
{
    ndfc_value *body = request->body;
    translate_fields(body, request->quirks);
    if (request->tools)
        ndfc_set_take(body, "tools", ndfc_transform(request->tools, flattened_lax));
    ndfc_set_take(body, "input",
                  translate_messages(request->messages, !(request->quirks & QUIRK_NO_CACHE_MARKS)));
}
