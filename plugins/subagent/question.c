#include "plugins/subagent/question.h"

#include <stdlib.h>

#include <ndfc/json.h>

#include "plugins/words/timeline.h"
#include "plugins/words/words.h"

enum {
    NAME_SIZE = 80,
    TEXT_SIZE = 900,
    CONTEXT_SIZE = 300, /* of a message that stands beside those in focus */
    QUOTE_SIZE = 300,
    ATTACHMENTS_SHOWN = 3,
};

static const char verdict_schema[] =
    "{\"type\": \"object\", \"additionalProperties\": false,"
    " \"properties\": {\"respond\": {\"type\": \"boolean\"}, \"reason\": {\"type\": \"string\"}},"
    " \"required\": [\"respond\", \"reason\"]}";

typedef struct wording {
    const ndfc_value *language;
    const char *bot_name;
    size_t text_size;
} wording;

static const char *line_key(const ndfc_value *message)
{
    if (ndfc_get_bool(message, "from_bot"))
        return "line_from_bot";
    if (ndfc_get_bool(message, "mentions_bot") || ndfc_get_bool(message, "reply_to_bot"))
        return "line_to_bot";
    return "line";
}

/* `holder` is a message or a quote. */
static ndfc_value *sender_of(const ndfc_value *holder)
{
    const char *name = ndfc_get_text(holder, "sender_name");
    return words_quote(*name ? name : ndfc_get_text(holder, "sender_id"), NAME_SIZE);
}

static void add_phrase_take(ndfc_buffer *out, const char *separator, const wording *wording,
                            const char *key, ndfc_value *values)
{
    char *phrase = words_say_take(wording->language, key, values);
    ndfc_buffer_join(out, separator, phrase);
    free(phrase);
}

/* Its words, and what else it holds. A voice message has nothing but an attachment's text. */
static ndfc_value *content_of(const wording *wording, const ndfc_value *holder, size_t size)
{
    const ndfc_value *attachments = ndfc_get(holder, "attachments");
    ndfc_value *words = words_quote(ndfc_get_text(holder, "text"), size);
    ndfc_buffer out = {0};
    ndfc_buffer_add_text(&out, ndfc_as_text(words));
    ndfc_free(words);
    if (ndfc_count(ndfc_get(holder, "images")))
        ndfc_buffer_join(&out, " ", ndfc_get_text(wording->language, "with_image"));
    for (size_t i = 0; i < ndfc_count(attachments) && i < ATTACHMENTS_SHOWN; i++) {
        const ndfc_value *attachment = ndfc_at(attachments, i);
        char *key = ndfc_format("with_%s", ndfc_get_text(attachment, "kind"));
        ndfc_buffer text = {0};
        ndfc_buffer_join(&text, ": ", ndfc_get_text(attachment, "name"));
        ndfc_buffer_join(&text, ": ", ndfc_get_text(attachment, "text"));
        add_phrase_take(&out, " ", wording, key,
                        NDFC_MAP({"text", words_quote(text.size ? text.data : "", size)}));
        free(text.data);
        free(key);
    }
    return ndfc_text_take(ndfc_buffer_finish(&out));
}

static void add_line(ndfc_buffer *lines, const wording *wording, const ndfc_value *message)
{
    const ndfc_value *quote = ndfc_get(message, "quoted");
    add_phrase_take(lines, "\n", wording, line_key(message),
                    NDFC_MAP({"name", ndfc_text(wording->bot_name)}, {"sender", sender_of(message)},
                             {"text", content_of(wording, message, wording->text_size)}));
    if (!quote)
        return;
    bool is_bots = ndfc_get_bool(message, "reply_to_bot");
    add_phrase_take(lines, " ", wording, "with_quote",
                    NDFC_MAP({"sender", is_bots ? ndfc_text(wording->bot_name) : sender_of(quote)},
                             {"text", content_of(wording, quote, QUOTE_SIZE)}));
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

/* What is in focus is new, and the rest stands before or after it. False if nothing is in focus. */
static bool add_focused(ndfc_buffer *prompt, const wording *whole, const ndfc_value *config,
                        const ndfc_value *gate)
{
    ndfc_value *timeline = timeline_of(gate);
    ndfc_value *earlier = ndfc_list();
    ndfc_value *judged = ndfc_list();
    ndfc_value *later = ndfc_list();
    int64_t context = ndfc_get_int(config, "max_context_messages");
    for (size_t i = 0; i < ndfc_count(timeline); i++) {
        const ndfc_value *message = ndfc_at(timeline, i);
        if (ndfc_holds_text(ndfc_get(gate, "focus"), ndfc_get_text(message, "id")))
            ndfc_push(judged, message);
        else if (!ndfc_count(judged))
            ndfc_push(earlier, message);
        else if ((int64_t)ndfc_count(later) < context) /* An answer comes soon, if at all. */
            ndfc_push(later, message);
    }
    bool has_focus = ndfc_count(judged) > 0;
    if (has_focus) {
        wording brief = {whole->language, whole->bot_name, CONTEXT_SIZE};
        add_latest(prompt, &brief, "history", earlier, context);
        add_latest(prompt, whole, "unreads", judged, ndfc_get_int(config, "max_unread_messages"));
        add_latest(prompt, &brief, "later", later, context);
    }
    ndfc_free(later);
    ndfc_free(judged);
    ndfc_free(earlier);
    ndfc_free(timeline);
    return has_focus;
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
    const ndfc_value *language = words_language(setup);
    wording wording = {language, ndfc_get_text(bot, "name"), TEXT_SIZE};

    char *kind = ndfc_format("in_%s", ndfc_get_text(gate, "chat_type"));
    ndfc_buffer prompt = {0};
    ndfc_buffer_add_text(&prompt, ndfc_get_text(language, kind));
    free(kind);
    if (!add_focused(&prompt, &wording, config, gate)) {
        add_latest(&prompt, &wording, "history", ndfc_get(gate, "history"),
                   ndfc_get_int(config, "max_context_messages"));
        add_latest(&prompt, &wording, "unreads", ndfc_get(gate, "unreads"),
                   ndfc_get_int(config, "max_unread_messages"));
    }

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
