#include "llm/apis/translate.h"

#include <stdlib.h>
#include <string.h>

#include "llm/message.h"

#define TEXT_MARK "text"
#define CALL_MARK "call"

void translate_set_take(ndfc_value *body, const char *within, const char *key, ndfc_value *item)
{
    const ndfc_value *given = ndfc_get(body, within);
    ndfc_value *map = ndfc_type_of(given) == NDFC_TYPE_MAP ? ndfc_copy(given) : ndfc_map();
    ndfc_set_take(map, key, item);
    ndfc_set_take(body, within, map);
}

void translate_move(ndfc_value *body, const char *from, const char *within, const char *to)
{
    const ndfc_value *item = ndfc_get(body, from);
    if (item && within)
        translate_set_take(body, within, to, ndfc_share(item));
    else if (item)
        ndfc_set(body, to, item);
    ndfc_unset(body, from);
}

void translate_drop_chat_fields(ndfc_value *body)
{
    static const char *const keys[] = {
        "frequency_penalty", "presence_penalty", "logit_bias", "logprobs", "n", "seed", "stop",
        "response_format",   "stream_options",
    };
    for (size_t i = 0; i < NDFC_COUNT(keys); i++)
        ndfc_unset(body, keys[i]);
}

bool translate_is_system(const ndfc_value *message)
{
    return ndfc_is(message, "role", "system") || ndfc_is(message, "role", "developer");
}

static bool is_answer(const ndfc_value *message)
{
    return ndfc_is(message, "role", "assistant") || ndfc_is(message, "role", "tool");
}

bool translate_starts_turn(const ndfc_value *messages, size_t index)
{
    return index && is_answer(ndfc_at(messages, index - 1)) && !is_answer(ndfc_at(messages, index));
}

size_t translate_turn_start(const ndfc_value *messages, int back)
{
    for (size_t i = ndfc_count(messages); i > 0; i--)
        if (translate_starts_turn(messages, i - 1) && --back == 0)
            return i - 1;
    return 0;
}

static bool is_blank(const char *text)
{
    char *trimmed = ndfc_text_trim(text);
    bool blank = !*trimmed;
    free(trimmed);
    return blank;
}

char *translate_text(const ndfc_value *message)
{
    char *text = message_content_text(ndfc_get(message, "content"));
    if (is_blank(text))
        ndfc_assign(&text, NULL);
    return text;
}

static void add_text_part(ndfc_value *parts, const char *text)
{
    if (!is_blank(text))
        ndfc_push_take(parts, model_text_part(text));
}

ndfc_value *translate_parts(const ndfc_value *message)
{
    const ndfc_value *content = ndfc_get(message, "content");
    ndfc_value *parts = ndfc_list();
    add_text_part(parts, ndfc_as_text(content));
    for (size_t i = 0; i < ndfc_count(content); i++) {
        const ndfc_value *part = ndfc_at(content, i);
        if (ndfc_is(part, "type", "image_url"))
            ndfc_push(parts, part);
        else
            add_text_part(parts, ndfc_get_text(part, "text"));
    }
    return parts;
}

static bool is_mark(const ndfc_value *item, const char *mark)
{
    return strcmp(ndfc_as_text(item), mark) == 0;
}

ndfc_value *translate_lay_out_take(const ndfc_value *message, ndfc_value *text, ndfc_value *calls)
{
    const ndfc_value *layout = text || ndfc_count(calls) ? ndfc_get(message, "layout") : NULL;
    ndfc_value *items = ndfc_list();
    size_t next_call = 0;
    for (size_t i = 0; i < ndfc_count(layout); i++) {
        const ndfc_value *item = ndfc_at(layout, i);
        if (ndfc_type_of(item) == NDFC_TYPE_MAP) {
            ndfc_push(items, item);
            continue;
        }
        if (text) /* it stands before the calls, even where the answer had none */
            ndfc_push_take(items, text);
        text = NULL;
        if (is_mark(item, CALL_MARK) && next_call < ndfc_count(calls))
            ndfc_push(items, ndfc_at(calls, next_call++));
    }
    if (text)
        ndfc_push_take(items, text);
    while (next_call < ndfc_count(calls))
        ndfc_push(items, ndfc_at(calls, next_call++));
    ndfc_free(calls);
    return items;
}

static void add_take(ndfc_value **list, ndfc_value *item)
{
    *list = *list ? *list : ndfc_list();
    ndfc_push_take(*list, item);
}

void incoming_add_text(incoming *answer, const char *text, bool stands_apart)
{
    bool goes_on = is_mark(ndfc_last(answer->layout), TEXT_MARK);
    ndfc_buffer_join(&answer->text, goes_on && !stands_apart ? "" : "\n\n", text);
    if (*text && !goes_on)
        add_take(&answer->layout, ndfc_text(TEXT_MARK));
}

void incoming_add_call(incoming *answer, const char *id, const char *name,
                       const ndfc_value *arguments)
{
    ndfc_value *function =
        NDFC_MAP({"name", ndfc_text(name)}, {"arguments", ndfc_share(arguments)});
    add_take(&answer->calls, NDFC_MAP({"id", ndfc_text(id)}, {"function", function}));
    add_take(&answer->layout, ndfc_text(CALL_MARK));
}

void incoming_add_opaque(incoming *answer, const ndfc_value *item)
{
    add_take(&answer->layout, ndfc_share(item));
    answer->has_opaque = true;
}

ndfc_value *incoming_message(incoming *answer)
{
    if (!answer->has_opaque)
        ndfc_replace_take(&answer->layout, NULL);
    ndfc_value *message = NDFC_MAP({"content", ndfc_text_take(ndfc_buffer_finish(&answer->text))},
                                   {"tool_calls", answer->calls}, {"layout", answer->layout});
    *answer = (incoming){0};
    return message;
}

ndfc_value *translate_completion_take(ndfc_value *message, const char *finish_reason,
                                      ndfc_value *usage)
{
    ndfc_value *choice =
        NDFC_MAP({"message", message}, {"finish_reason", ndfc_text(finish_reason)});
    return NDFC_MAP({"choices", NDFC_LIST(choice)}, {"usage", usage});
}
