/* The chat as a plugin of the host: it prints what is delivered. */
#include <stdlib.h>
#include <string.h>

#include "cli/chat/received.h"
#include "cli/chat/session.h"
#include "cli/client/remote.h"
#include "proto/codec.h"

static ndfc_value *manifest(const session *session)
{
    ndfc_value *turn_end =
        NDFC_MAP({"event", ndfc_text("on_turn_end")}, {"fields", NDFC_LIST(ndfc_text("trace_id"))},
                 {"when", NDFC_MAP({"platform", ndfc_text(session->platform)})});
    ndfc_value *kinds = NDFC_LIST(ndfc_text("image"), ndfc_text("audio"), ndfc_text("file"));
    return NDFC_MAP({"name", ndfc_text(session->platform)}, {"protocol", ndfc_int(CODEC_PROTOCOL)},
                    {"platform", ndfc_text(session->platform)}, {"accepts", kinds},
                    {"subscribe", NDFC_LIST(turn_end)});
}

static void print_reply(session *session, const ndfc_value *params, const ndfc_value *saved)
{
    const char *persona = ndfc_get_text(params, "persona");
    const char *at = ndfc_get_text(params, "at");
    const char *quoted = ndfc_get_text(params, "reply_to");
    ndfc_buffer text = {0};
    if (!ndfc_is(params, "stream_id", session->stream ? session->stream : ""))
        ndfc_buffer_printf(&text, "(in %s) ", ndfc_get_text(params, "stream_id"));
    if (*quoted && strcmp(session->chat_type, "group") == 0)
        ndfc_buffer_printf(&text, "(to #%s) ", quoted);
    if (*at)
        ndfc_buffer_printf(&text, "@%s ", at);
    char *words = ndfc_text_trim(ndfc_get_text(params, "text"));
    ndfc_buffer_add_text(&text, words);
    free(words);
    ndfc_value *message =
        NDFC_MAP({"sender_name", ndfc_text(*persona ? persona : session->bot_name)},
                 {"text", ndfc_text_take(ndfc_buffer_finish(&text))});
    console_begin(session->console);
    display_said(STYLE_BOT, 0, message);
    received_print(saved);
    console_end(session->console);
    ndfc_free(message);
}

static ndfc_value *deliver(session *session, const ndfc_value *params)
{
    ndfc_error error;
    ndfc_value *saved =
        received_save(session->call->state_dir, ndfc_get(params, "attachments"), &error);
    if (!saved) {
        talk_fail(session, "A reply was not shown: %s. See /outbox.", error.text);
        return NDFC_MAP(
            {"decision", ndfc_text("success")},
            {"set", NDFC_MAP({"status", ndfc_text("failed")}, {"permanent", ndfc_bool(true)},
                             {"reason", ndfc_text(error.text)})});
    }
    print_reply(session, params, saved);
    ndfc_free(saved);
    return NDFC_MAP(
        {"decision", ndfc_text("success")},
        {"set", NDFC_MAP({"status", ndfc_text(ferror(stdout) ? "failed" : "sent")},
                         {"message_id", ndfc_text(ndfc_get_text(params, "reply_id"))})});
}

static ndfc_value *answer_call(session *session, const ndfc_value *frame)
{
    const ndfc_value *params = ndfc_get(frame, "params");
    if (ndfc_is(frame, "event", "hello"))
        return manifest(session);
    if (ndfc_is(frame, "event", "deliver"))
        return deliver(session, params);
    if (ndfc_is(frame, "event", "init")) {
        const ndfc_value *bot = ndfc_get(params, "bot");
        ndfc_assign(&session->bot_name, ndfc_get_text(bot, "name"));
        ndfc_replace_take(&session->bot_aliases, ndfc_share(ndfc_get(bot, "aliases")));
        ndfc_assign(&session->prefix, ndfc_get_text(bot, "command_prefix"));
    }
    if (ndfc_is(frame, "event", "on_turn_end"))
        session->turns_pending = true;
    return NDFC_MAP({"decision", ndfc_text("pass")});
}

static void requested(void *context, wire_request *request, const ndfc_value *frame,
                      const char *problem)
{
    ndfc_value *answer =
        frame ? answer_call(context, frame) : NDFC_MAP({"error", ndfc_text(problem)});
    wire_answer(request, answer);
    ndfc_free(answer);
}

void adapter_detach(session *session)
{
    wire_close(session->adapter);
    session->adapter = NULL;
}

static void peers_changed(void *context, size_t peers)
{
    session *session = context;
    if (peers > 0)
        return;
    adapter_detach(session);
    if (!session->shares_host)
        console_remark(session->console, STYLE_WARNING, "The connection to the host has ended.%s",
                       console_is_terminal(session->console) ? " The next line opens another."
                                                             : "");
}

static bool is_rehearsal(session *session, const ndfc_value *models)
{
    ndfc_value *settings = remote_try_take(session->call, "settings", NULL, NULL);
    const ndfc_value *section = ndfc_find(ndfc_get(settings, "sections"), "name", "plugin");
    const ndfc_value *task = ndfc_find(ndfc_get(section, "options"), "name", "actor_task_name");
    bool rehearsal = false;
    for (size_t i = 0; i < ndfc_count(models); i++) {
        const ndfc_value *model = ndfc_at(models, i);
        if (strcasecmp(ndfc_get_text(model, "task"), ndfc_get_text(task, "value")) == 0)
            rehearsal = ndfc_get_bool(model, "rehearsal");
    }
    ndfc_free(settings);
    return rehearsal;
}

static void mention_rehearsal(session *session, const ndfc_value *status)
{
    if (console_is_terminal(session->console) && is_rehearsal(session, ndfc_get(status, "models")))
        console_remark(session->console, STYLE_WARNING,
                       "No model is set up, so the answers are a rehearsal.");
}

/* Polls until the handshake is complete. No event announces that, and nothing is delivered before
 * it. */
static bool await_serving(session *session, ndfc_error *error)
{
    while (session->adapter && !console_is_stopped(session->console)) {
        ndfc_value *status = remote_try_take(session->call, "status", NULL, error);
        if (!status)
            return false;
        const ndfc_value *self = ndfc_find(ndfc_get(status, "plugins"), "name", session->platform);
        bool serving = ndfc_get_bool(status, "ready") && ndfc_is(self, "state", "ready");
        if (serving && !session->stream)
            mention_rehearsal(session, status);
        ndfc_free(status);
        if (serving)
            return true;
        console_pause(session->console);
    }
    return ndfc_fail(error, "the chat could not attach to the host");
}

bool adapter_attach(session *session, ndfc_error *error)
{
    static const wire_handlers handlers = {.peers_changed = peers_changed, .requested = requested};
    ndfc_value *paths = remote_try_take(session->call, "attach", NULL, error);
    if (paths)
        session->adapter = wire_dial(remote_loop(session->call), WIRE_REP,
                                     ndfc_get_text(paths, "socket"), &handlers, session, error);
    ndfc_free(paths);
    return session->adapter && await_serving(session, error);
}
