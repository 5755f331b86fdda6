/* Posting messages, and reporting their outcomes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/chat/bot_commands.h"
#include "cli/chat/session.h"
#include "cli/client/remote.h"
#include "cli/output/explain.h"
#include "proto/prefix.h"

enum {
    RECAP_MESSAGES = 6,
    TURNS_AT_ONCE = 8,
};

void talk_fail(session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    console_remark(session->console, STYLE_BAD, "%s", text);
    session->failed = true;
    free(text);
}

static ndfc_value *list_latest(session *session, const char *method, int64_t limit)
{
    ndfc_value *params =
        NDFC_MAP({"stream_id", ndfc_text(session->stream)}, {"limit", ndfc_int(limit)});
    return remote_try_take(session->call, method, params, NULL);
}

/* Turns */

/* Shows each gate handler's reason, unless the turn's outcome already gives it. */
static void report_gate(session *session, const ndfc_value *trace)
{
    const ndfc_value *steps = ndfc_get(trace, "steps");
    for (size_t i = 0; i < ndfc_count(steps); i++) {
        const ndfc_value *step = ndfc_at(steps, i);
        const char *words = ndfc_get_text(ndfc_get(step, "set"), "reason");
        if (!*words)
            words = ndfc_get_text(step, "note");
        if (ndfc_is(step, "event", "preprocess") && !strstr(ndfc_get_text(trace, "reason"), words))
            console_remark(session->console, STYLE_FAINT, "Gate (%s): %s",
                           ndfc_get_text(step, "plugin"), words);
    }
}

static void report_turn(session *session, const ndfc_value *trace)
{
    bool retry = ndfc_is(trace, "outcome", "retry");
    bool drafted = ndfc_is(trace, "outcome", "drafted");
    session->unanswered = retry || ndfc_is(trace, "outcome", "failed");
    session->unexplained = false;
    if (session->show_gate)
        report_gate(session, trace);
    /* A command's reply speaks for itself. */
    if (ndfc_is(trace, "cause", "control"))
        return;
    if (ndfc_is(trace, "outcome", "command") && ndfc_count(ndfc_get(trace, "replies")))
        return;
    if (!ndfc_is(trace, "outcome", "replied"))
        console_remark(session->console, session->unanswered ? explain_style(trace) : STYLE_FAINT,
                       "No reply%s: %s%s", retry || drafted ? " yet" : "",
                       ndfc_get_text(trace, "reason"), drafted ? " See /drafts." : "");
}

static void report_turns(session *session)
{
    ndfc_value *traces = list_latest(session, "traces", TURNS_AT_ONCE);
    for (size_t i = ndfc_count(traces); i > 0; i--) {
        const ndfc_value *trace = ndfc_at(traces, i - 1);
        if (ndfc_get_int(trace, "id") <= session->last_turn)
            continue;
        session->last_turn = ndfc_get_int(trace, "id");
        report_turn(session, trace);
    }
    ndfc_free(traces);
}

static void settled(void *context, wire_outcome outcome, const ndfc_value *frame,
                    const char *problem)
{
    (void)problem;
    session *session = context;
    session->settling = NULL;
    /* A host that is stopping refuses `settle`, which is then asked of the next host. */
    session->unsettled = outcome != WIRE_ANSWERED || !ndfc_has(frame, "ok");
    session->turns_pending = true;
    console_set_busy(session->console, NULL);
}

static void request_settle(session *session)
{
    if (session->settling)
        wire_cancel(session->settling);
    session->settling = NULL;
    session->unsettled = true;
    wire *control = remote_control(session->call, NULL);
    if (!control)
        return;
    ndfc_value *request = NDFC_MAP({"method", ndfc_text("settle")},
                                   {"params", NDFC_MAP({"stream_id", ndfc_text(session->stream)})});
    session->settling = wire_send(control, request, settled, session);
    ndfc_free(request);
    char *doing = ndfc_format("%s is thinking", session->bot_name);
    console_set_busy(session->console, doing);
    free(doing);
}

void talk_process_pending(void *context)
{
    session *session = context;
    /* Reporting and reconnecting both run the event loop, so either can make the other
     * necessary. */
    while (session->adapter ? session->turns_pending : session->shares_host) {
        session->turns_pending = !session->adapter;
        if (session->adapter)
            report_turns(session);
        else if (connection_open(session) == CLI_OK && session->unsettled)
            request_settle(session);
    }
    if (session->unexplained && !session->unsettled && session->adapter) {
        session->unexplained = false;
        console_remark(session->console, STYLE_FAINT,
                       "No reply yet: the message waits behind an earlier turn. See /why.");
    }
}

/* Conversations */

/* The highest number among the streams `stem`, `stem-2` and so on; 0 if there is none. */
static int64_t latest_number(const ndfc_value *conversations, const char *stem)
{
    int64_t latest = 0;
    for (size_t i = 0; i < ndfc_count(conversations); i++) {
        const char *stream = ndfc_get_text(ndfc_at(conversations, i), "stream_id");
        const char *rest = after_prefix(stream, stem);
        if (!rest)
            continue;
        int64_t number = *rest == '-' ? strtoll(rest + 1, NULL, 10) : !*rest;
        latest = number > latest && number < INT64_MAX ? number : latest;
    }
    return latest;
}

static bool choose_stream(session *session, const char *chat_type, bool fresh)
{
    ndfc_error error;
    char *stem = ndfc_format("%s:%s", session->platform, chat_type);
    ndfc_value *params = NDFC_MAP({"search", ndfc_text(stem)}, {"limit", ndfc_int(REMOTE_PAGE)});
    ndfc_value *found = remote_try_take(session->call, "conversations", params, &error);
    bool answered = found;
    if (answered) {
        int64_t number = latest_number(ndfc_get(found, "items"), stem) + fresh;
        free(session->stream);
        session->stream = number > 1 ? ndfc_format("%s-%" PRId64, stem, number) : ndfc_strdup(stem);
        ndfc_assign(&session->chat_type, chat_type);
    } else {
        talk_fail(session, "%s", error.text);
    }
    ndfc_free(found);
    free(stem);
    return answered;
}

static void introduce(session *session, const ndfc_value *messages)
{
    const char *bot = session->bot_name;
    if (strcmp(session->chat_type, "private") == 0)
        console_remark(session->console, STYLE_FAINT, "A private chat with %s (%s).", bot,
                       session->stream);
    else
        console_remark(session->console, STYLE_FAINT,
                       "A %s with %s (%s). \"Ada: hi\" speaks as Ada, and @bot is a mention.",
                       strcmp(session->chat_type, "group") == 0 ? "group" : "comment thread", bot,
                       session->stream);
    console_begin(session->console);
    for (size_t i = 0; i < ndfc_count(messages); i++)
        display_said(STYLE_FAINT, 0, ndfc_get(ndfc_at(messages, i), "message"));
    console_end(session->console);
}

bool talk_enter(session *session, const char *chat_type, bool fresh)
{
    if (!choose_stream(session, chat_type, fresh))
        return false;
    ndfc_replace_take(&session->quoted, NULL);
    ndfc_value *traces = list_latest(session, "traces", 1);
    session->last_turn = ndfc_get_int(ndfc_at(traces, 0), "id");
    ndfc_free(traces);

    /* No number is higher than its message's seq, so ids stay short and are never used twice. */
    ndfc_value *messages = list_latest(session, "messages", RECAP_MESSAGES);
    session->next_number = ndfc_get_int(ndfc_last(messages), "seq") + 1;
    if (console_is_terminal(session->console))
        introduce(session, messages);
    if (ndfc_count(messages) > 0)
        request_settle(session);
    ndfc_free(messages);
    return true;
}

/* Messages */

static bool is_word_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '_';
}

/* Both texts are case-folded. In a script that uses spaces, @bot does not match in @bottle or in
 * me@bot.example. */
static bool mentions(const char *text, const char *name)
{
    size_t size = strlen(name);
    for (const char *at = strchr(text, '@'); at && size > 0; at = strchr(at + 1, '@')) {
        if (strncmp(at + 1, name, size) != 0 || (at > text && is_word_byte(at[-1])))
            continue;
        if (!is_word_byte(name[size - 1]) || !is_word_byte(at[1 + size]))
            return true;
    }
    return false;
}

static bool mentions_bot(const session *session, const char *text)
{
    const ndfc_value *aliases = session->bot_aliases;
    char *folded = ndfc_text_fold(text);
    bool found = mentions(folded, "bot");
    for (size_t i = 0; !found && i <= ndfc_count(aliases); i++) {
        char *name = ndfc_text_fold(i ? ndfc_as_text(ndfc_at(aliases, i - 1)) : session->bot_name);
        found = mentions(folded, name);
        free(name);
    }
    free(folded);
    return found;
}

static ndfc_value *compose(const session *session, const char *sender, const char *text)
{
    ndfc_value *message = NDFC_MAP({"id", ndfc_textf("m%" PRId64, session->next_number)},
                                   {"sender_id", ndfc_text(sender)},
                                   {"sender_name", ndfc_text(sender)}, {"text", ndfc_text(text)},
                                   {"mentions_bot", ndfc_bool(mentions_bot(session, text))});
    ndfc_set_all(message, session->attached);
    if (session->quoted) {
        ndfc_set(message, "reply_to", ndfc_get(session->quoted, "id"));
        ndfc_set_take(message, "reply_to_bot",
                      ndfc_bool(ndfc_get_bool(session->quoted, "from_bot")));
    }
    return message;
}

static void echo(session *session, const ndfc_value *message)
{
    ndfc_value *shown = ndfc_copy(message);
    ndfc_set(shown, "quoted", session->quoted);
    console_begin(session->console);
    display_said(STYLE_STRONG, 0, shown);
    console_end(session->console);
    ndfc_free(shown);
}

/* Posting a message again is harmless, so a chat that uses another chat's host, which may have
 * exited, tries twice. */
static bool post(session *session, const ndfc_value *params, ndfc_error *error)
{
    ndfc_value *answer = remote_try_take(session->call, "post", ndfc_share(params), error);
    if (!answer && session->shares_host && connection_open(session) == CLI_OK)
        answer = remote_try_take(session->call, "post", ndfc_share(params), error);
    bool stored = answer;
    ndfc_free(answer);
    return stored;
}

void talk_say(session *session, const char *sender, const char *text, bool as_admin)
{
    ndfc_value *message = compose(session, sender, text);
    echo(session, message);
    if (as_admin && strcmp(session->chat_type, "private") != 0)
        ndfc_set_take(message, "sender_role", ndfc_text("admin"));
    ndfc_replace_take(&session->attached, NULL);
    ndfc_replace_take(&session->quoted, NULL);

    ndfc_value *params =
        NDFC_MAP({"stream_id", ndfc_text(session->stream)},
                 {"chat_type", ndfc_text(session->chat_type)}, {"message", message});
    if (strcmp(session->chat_type, "comment") == 0)
        ndfc_set(params, "page", session->page);
    ndfc_error error;
    if (post(session, params, &error)) {
        session->next_number++;
        session->unexplained = true;
        request_settle(session);
    } else {
        talk_fail(session, "The message was not taken: %s", error.text);
    }
    ndfc_free(params);
}

void talk_say_as_user(session *session, const char *text)
{
    talk_say(session, session->sender, text, bot_commands_may_be(session, text));
}
