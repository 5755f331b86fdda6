#include "plugins/subagent/question.h"

#include <stdlib.h>

#include <ndfc/json.h>

#include "plugins/words/words.h"

enum {
    NAME_SIZE = 80,
    TEXT_SIZE = 900
};

static const char verdict_schema[] =
    "{\"type\": \"object\", \"additionalProperties\": false,"
    " \"properties\": {\"respond\": {\"type\": \"boolean\"}, \"reason\": {\"type\": \"string\"}},"
    " \"required\": [\"respond\", \"reason\"]}";

typedef struct wording {
    const ndfc_value *language;
    const char *bot_name;
} wording;

static const char *line_key(const ndfc_value *message)
{
    if (ndfc_get_bool(message, "from_bot"))
        return "line_from_bot";
    if (ndfc_get_bool(message, "mentions_bot") || ndfc_get_bool(message, "reply_to_bot"))
        return "line_to_bot";
    return "line";
}

static void add_line(ndfc_buffer *lines, const wording *wording, const ndfc_value *message)
{
    const ndfc_value *language = wording->language;
    const char *name = ndfc_get_text(message, "sender_name");
    if (!*name)
        name = ndfc_get_text(message, "sender_id");
    char *line = words_say_take(
        language, line_key(message),
        NDFC_MAP({"name", ndfc_text(wording->bot_name)}, {"sender", words_quote(name, NAME_SIZE)},
                 {"text", words_quote(ndfc_get_text(message, "text"), TEXT_SIZE)}));
    ndfc_buffer_join(lines, "\n", line);
    free(line);
    if (ndfc_count(ndfc_get(message, "images")))
        ndfc_buffer_join(lines, " ", ndfc_get_text(language, "with_image"));
}

static void add_latest(ndfc_buffer *prompt, const wording *wording, const char *heading,
                       const ndfc_value *messages, int64_t limit)
{
    size_t count = ndfc_count(messages);
    size_t first = count > (size_t)limit ? count - (size_t)limit : 0;
    if (first < count)
        ndfc_buffer_join(prompt, "\n\n", ndfc_get_text(wording->language, heading));
    for (size_t i = first; i < count; i++)
        add_line(prompt, wording, ndfc_at(messages, i));
}

static char *instructions(const ndfc_value *language, const ndfc_value *bot)
{
    const char *name = ndfc_get_text(bot, "name");
    char *aliases = ndfc_text_join(ndfc_get(bot, "aliases"), ", ");
    ndfc_value *values = NDFC_MAP({"name", ndfc_text(name)}, {"aliases", ndfc_text(aliases)});
    char *names =
        ndfc_render(*aliases ? ndfc_get_text(language, "with_aliases") : "{name}", values);
    ndfc_set_take(values, "names", ndfc_text_take(names));
    free(aliases);
    return words_say_take(language, "instructions", values);
}

static ndfc_value *said_by_take(const char *role, char *content)
{
    return NDFC_MAP({"role", ndfc_text(role)}, {"content", ndfc_text_take(content)});
}

ndfc_value *question_build(const ndfc_value *setup, const ndfc_value *gate)
{
    const ndfc_value *config = ndfc_get(setup, "config");
    const ndfc_value *bot = ndfc_get(setup, "bot");
    const ndfc_value *language =
        ndfc_get(ndfc_get(setup, "phrases"), ndfc_get_text(bot, "language"));
    wording wording = {language, ndfc_get_text(bot, "name")};

    char *kind = ndfc_format("in_%s", ndfc_get_text(gate, "chat_type"));
    ndfc_buffer prompt = {0};
    ndfc_buffer_add_text(&prompt, ndfc_get_text(language, kind));
    free(kind);
    add_latest(&prompt, &wording, "history", ndfc_get(gate, "history"),
               ndfc_get_int(config, "max_context_messages"));
    add_latest(&prompt, &wording, "unreads", ndfc_get(gate, "unreads"),
               ndfc_get_int(config, "max_unread_messages"));

    return NDFC_MAP(
        {"messages", NDFC_LIST(said_by_take("system", instructions(language, bot)),
                               said_by_take("user", ndfc_buffer_finish(&prompt)))},
        {"schema", ndfc_json(verdict_schema)},
        {"stream_id", ndfc_share(ndfc_get(gate, "stream_id"))},
        {"task", ndfc_share(ndfc_get(config, "task_name"))},
        {"request_name", ndfc_share(ndfc_get(config, "request_name"))},
        {"temperature", ndfc_share(ndfc_get(config, "decision_temperature"))},
        {"timeout_ms", ndfc_int((int64_t)(ndfc_get_float(config, "timeout_seconds") * 1000))});
}
