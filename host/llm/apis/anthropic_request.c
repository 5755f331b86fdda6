/* A request for Anthropic's Messages API, version 2023-06-01. */
#include <stdlib.h>
#include <string.h>

#include "llm/apis/api.h"
#include "llm/apis/translate.h"
#include "llm/message.h"
#include "llm/quirk.h"
#include "llm/tool_schema.h"

enum {
    DEFAULT_MAX_TOKENS = 8192,
};

ndfc_value *anthropic_headers(const char *key)
{
    ndfc_value *headers = NDFC_MAP({"anthropic-version", ndfc_text("2023-06-01")});
    if (*key)
        ndfc_set_take(headers, "x-api-key", ndfc_text(key));
    return headers;
}

/* Fields and tools */

/* The limit counts thinking too, and must be over its budget. */
static void set_max_tokens(ndfc_value *body)
{
    translate_move(body, "max_completion_tokens", NULL, "max_tokens");
    int64_t limit = ndfc_get_int(body, "max_tokens");
    int64_t budget = ndfc_get_int(ndfc_get(body, "thinking"), "budget_tokens");
    if (budget < 0 || budget > INT32_MAX)
        budget = 0;
    if (limit <= budget)
        ndfc_set_take(body, "max_tokens",
                      ndfc_int(budget + (limit > 0 ? limit : DEFAULT_MAX_TOKENS)));
}

static void set_tool_choice(ndfc_value *body)
{
    const ndfc_value *choice = ndfc_get(body, "tool_choice");
    const ndfc_value *name = ndfc_get(ndfc_get(choice, "function"), "name");
    ndfc_value *translated = NULL;
    if (name)
        translated = NDFC_MAP({"type", ndfc_text("tool")}, {"name", ndfc_share(name)});
    else if (ndfc_is(body, "tool_choice", "required"))
        translated = NDFC_MAP({"type", ndfc_text("any")});
    else if (ndfc_size(choice))
        translated = NDFC_MAP({"type", ndfc_share(choice)});
    else
        translated = choice ? ndfc_share(choice) : NDFC_MAP({"type", ndfc_text("auto")});
    bool is_serial = ndfc_has(body, "parallel_tool_calls") &&
                     !ndfc_get_bool(body, "parallel_tool_calls") &&
                     !ndfc_is(translated, "type", "none");
    if (is_serial || ndfc_has(body, "tool_choice"))
        ndfc_set(body, "tool_choice", translated);
    if (is_serial)
        translate_set_take(body, "tool_choice", "disable_parallel_tool_use", ndfc_bool(true));
    ndfc_unset(body, "parallel_tool_calls");
    ndfc_free(translated);
}

static void translate_fields(ndfc_value *body, unsigned quirks)
{
    if (quirks & QUIRK_NO_REASONING)
        ndfc_unset(body, "thinking");
    set_max_tokens(body);
    set_tool_choice(body);
    if (ndfc_get_float(body, "temperature") > 1)
        ndfc_set_take(body, "temperature", ndfc_int(1));
    if (ndfc_size(ndfc_get(body, "stop")))
        ndfc_set_take(body, "stop", NDFC_LIST(ndfc_share(ndfc_get(body, "stop"))));
    translate_move(body, "stop", NULL, "stop_sequences");
    translate_move(body, "user", "metadata", "user_id");
    if (ndfc_is(body, "reasoning_effort", "none"))
        ndfc_unset(body, "reasoning_effort");
    translate_move(body, "reasoning_effort", "output_config", "effort");
    const ndfc_value *format = ndfc_get(ndfc_get(body, "response_format"), "json_schema");
    if (ndfc_get(format, "schema"))
        translate_set_take(body, "output_config", "format",
                           NDFC_MAP({"type", ndfc_text("json_schema")},
                                    {"schema", tool_schema_closed(ndfc_get(format, "schema"))}));
    translate_drop_chat_fields(body);
}

static ndfc_value *translate_tool(const ndfc_value *tool)
{
    const ndfc_value *function = ndfc_get(tool, "function");
    if (!function)
        return ndfc_share(tool);
    ndfc_value *translated =
        NDFC_MAP({"name", ndfc_text(ndfc_get_text(function, "name"))},
                 {"input_schema", ndfc_share(ndfc_get(function, "parameters"))});
    if (*ndfc_get_text(function, "description"))
        ndfc_set(translated, "description", ndfc_get(function, "description"));
    return translated;
}

/* Blocks */

static ndfc_value *image_source(const ndfc_value *given)
{
    const char *url = ndfc_as_text(given);
    const char *encoding = strncmp(url, "data:", strlen("data:")) ? NULL : strstr(url, ";base64,");
    if (!encoding)
        return NDFC_MAP({"type", ndfc_text("url")}, {"url", ndfc_text(url)});
    const char *type = url + strlen("data:");
    return NDFC_MAP({"type", ndfc_text("base64")},
                    {"media_type", ndfc_text_sized(type, strcspn(type, ";"))},
                    {"data", ndfc_text_from(given, (size_t)(encoding - url) + strlen(";base64,"))});
}

static ndfc_value *part_block(const ndfc_value *part)
{
    if (!ndfc_is(part, "type", "image_url"))
        return ndfc_share(part);
    return NDFC_MAP({"type", ndfc_text("image")},
                    {"source", image_source(ndfc_get(ndfc_get(part, "image_url"), "url"))});
}

static ndfc_value *call_block(const ndfc_value *call)
{
    const ndfc_value *function = ndfc_get(call, "function");
    ndfc_value *input = message_arguments(ndfc_get(function, "arguments"), NULL);
    return NDFC_MAP({"type", ndfc_text("tool_use")}, {"id", ndfc_text(ndfc_get_text(call, "id"))},
                    {"name", ndfc_text(ndfc_get_text(function, "name"))},
                    {"input", input ? input : ndfc_map()});
}

static ndfc_value *assistant_blocks(const ndfc_value *message, unsigned quirks)
{
    ndfc_value *laid = ndfc_copy(message);
    if (quirks & QUIRK_ALWAYS_REASONING && !ndfc_get(message, "layout"))
        ndfc_set_take(
            laid, "layout",
            NDFC_LIST(NDFC_MAP({"type", ndfc_text("thinking")}, {"thinking", ndfc_text(" ")},
                               {"signature", ndfc_text("")})));
    char *text = translate_text(message);
    ndfc_value *blocks =
        translate_lay_out_take(laid, text ? model_text_part(text) : NULL,
                               ndfc_transform(ndfc_get(message, "tool_calls"), call_block));
    free(text);
    ndfc_free(laid);
    return blocks;
}

static ndfc_value *user_blocks(const ndfc_value *message)
{
    ndfc_value *blocks = translate_parts(message);
    ndfc_replace_take(&blocks, ndfc_transform(blocks, part_block));
    if (!ndfc_is(message, "role", "tool"))
        return blocks;
    ndfc_value *result =
        NDFC_MAP({"type", ndfc_text("tool_result")},
                 {"tool_use_id", ndfc_text(ndfc_get_text(message, "tool_call_id"))});
    if (ndfc_count(blocks))
        ndfc_set(result, "content", blocks);
    ndfc_free(blocks);
    return NDFC_LIST(result);
}

/* Messages. Neighbours of one role become one message, so results come first in theirs. */

typedef struct transcript {
    ndfc_value *messages;
    ndfc_value *blocks; /* of the last message, which owns them */
} transcript;

/* `mark`, unless NULL, asks for the prompt to be cached up to the last of these blocks. */
static void add_blocks(ndfc_value *list, const ndfc_value *blocks, const ndfc_value *mark)
{
    for (size_t i = 0; i < ndfc_count(blocks); i++) {
        ndfc_value *block = ndfc_copy(ndfc_at(blocks, i));
        bool is_last = i + 1 == ndfc_count(blocks);
        if (mark && is_last && ndfc_type_of(block) == NDFC_TYPE_MAP &&
            !strstr(ndfc_get_text(block, "type"), "thinking"))
            ndfc_set(block, "cache_control", mark);
        ndfc_push_take(list, block);
    }
}

static void say_take(transcript *said, const char *role, ndfc_value *blocks, const ndfc_value *mark)
{
    if (ndfc_count(blocks) && !ndfc_is(ndfc_last(said->messages), "role", role)) {
        said->blocks = ndfc_list();
        ndfc_push_take(said->messages,
                       NDFC_MAP({"role", ndfc_text(role)}, {"content", said->blocks}));
    }
    add_blocks(said->blocks, blocks, mark);
    ndfc_free(blocks);
}

static void prompt_unless_user_spoke(transcript *said)
{
    if (!ndfc_is(ndfc_last(said->messages), "role", "user"))
        say_take(said, "user", NDFC_LIST(model_text_part(MESSAGE_CONTINUE)), NULL);
}

/* A turn's question loses the host's notes and its pictures once the turn is over, so a cache that
 * holds it is of no use to the next. The four marks that are allowed go after the system prompt,
 * before this turn's question (written for the next turn), before the one before it (which the
 * last turn wrote), and after a final result (for the next round of this turn). */
static bool is_marked(const ndfc_value *messages, size_t index, size_t from)
{
    if (index + 1 == ndfc_count(messages))
        return ndfc_is(ndfc_at(messages, index), "role", "tool");
    return index + 1 >= from && translate_starts_turn(messages, index + 1);
}

static ndfc_value *translate_messages(const outgoing *request, size_t first, const ndfc_value *mark)
{
    transcript said = {ndfc_list(), NULL};
    size_t marked_from = translate_turn_start(request->messages, 2);
    for (size_t i = first; i < ndfc_count(request->messages); i++) {
        const ndfc_value *message = ndfc_at(request->messages, i);
        const ndfc_value *its_mark = is_marked(request->messages, i, marked_from) ? mark : NULL;
        if (!ndfc_is(message, "role", "assistant")) {
            say_take(&said, "user", user_blocks(message), its_mark);
            continue;
        }
        if (!said.blocks)
            prompt_unless_user_spoke(&said);
        say_take(&said, "assistant", assistant_blocks(message, request->quirks), its_mark);
    }
    prompt_unless_user_spoke(&said);
    say_take(&said, "assistant", ndfc_share(request->paused), NULL);
    return said.messages;
}

/* Returns how many messages it took. */
static size_t set_system(ndfc_value *body, const ndfc_value *messages, const ndfc_value *mark)
{
    ndfc_value *system = ndfc_list();
    size_t count = 0;
    for (; translate_is_system(ndfc_at(messages, count)); count++) {
        char *text = translate_text(ndfc_at(messages, count));
        ndfc_value *blocks = text ? NDFC_LIST(model_text_part(text)) : NULL;
        add_blocks(system, blocks, translate_is_system(ndfc_at(messages, count + 1)) ? NULL : mark);
        ndfc_free(blocks);
        free(text);
    }
    if (ndfc_count(system))
        ndfc_set(body, "system", system);
    ndfc_free(system);
    return count;
}

/* A cache_control of the task's own, which may set a longer life, is the mark to use. */
static ndfc_value *take_mark(ndfc_value *body, unsigned quirks)
{
    ndfc_value *mark = ndfc_share(ndfc_get(body, "cache_control"));
    ndfc_unset(body, "cache_control");
    if (quirks & QUIRK_NO_CACHE_MARKS)
        ndfc_replace_take(&mark, NULL);
    else if (!mark)
        mark = NDFC_MAP({"type", ndfc_text("ephemeral")});
    return mark;
}

void anthropic_translate(const outgoing *request)
{
    ndfc_value *body = request->body;
    translate_fields(body, request->quirks);
    if (request->tools)
        ndfc_set_take(body, "tools", ndfc_transform(request->tools, translate_tool));
    ndfc_value *mark = take_mark(body, request->quirks);
    size_t first = set_system(body, request->messages, mark);
    ndfc_set_take(body, "messages", translate_messages(request, first, mark));
    ndfc_free(mark);
}
