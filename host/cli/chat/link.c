/* Finding or starting a host, and attaching to it as an adapter. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "cli/chat/session.h"
#include "cli/remote.h"
#include "daemon/paths.h"
#include "proto/codec.h"

enum {
    LONGEST_NAME = 40,
    MOST_UNNAMED = 100,
    GUEST_TRIES = 1000,
};

static const char host_lock_name[] = "chat";

/* Locks */

/* Gives the descriptor that holds the lock; or -1, with errno EWOULDBLOCK if another has it. */
static int take_lock(const session *session, const char *name, int kind)
{
    char *folder = paths_state_dir(session->call->state_dir);
    char *path = ndfc_format("%s/%s.lock", folder, name);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    free(path);
    free(folder);
    if (file < 0 || flock(file, kind | LOCK_NB) == 0)
        return file;
    close(file);
    errno = EWOULDBLOCK;
    return -1;
}

static void release_lock(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

static bool claim_take(session *session, char *platform)
{
    free(session->platform);
    session->platform = platform;
    session->name_lock = take_lock(session, platform, LOCK_EX);
    return session->name_lock >= 0 || errno != EWOULDBLOCK;
}

cli_exit link_claim_platform(session *session, const char *name)
{
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    if (name && (!*name || name[strspn(name, allowed)] || strlen(name) > LONGEST_NAME))
        return cli_misuse(session->call,
                          "a chat's NAME is 1 to %d letters, digits, - or _. To send "
                          "one message, pipe it in: echo hello | ndfc-host chat",
                          LONGEST_NAME);
    ndfc_error error;
    char *folder = paths_state_dir(session->call->state_dir);
    bool made = paths_make_folder(folder, &error);
    free(folder);
    if (!made)
        return cli_fail("%s", error.text);

    bool free_name = claim_take(session, name ? ndfc_format("tty-%s", name) : ndfc_strdup("tty"));
    for (int number = 2; !name && !free_name && number <= MOST_UNNAMED; number++)
        free_name = claim_take(session, ndfc_format("tty-%d", number));
    if (!free_name)
        return cli_fail("the chat %s is open in another terminal", session->platform);
    if (session->name_lock < 0)
        return cli_fail("cannot write in the state folder: %s", strerror(errno));
    return CLI_OK;
}

/* The adapter */

static ndfc_value *manifest(const session *session)
{
    ndfc_value *turn_end =
        NDFC_MAP({"event", ndfc_text("on_turn_end")}, {"fields", NDFC_LIST(ndfc_text("trace_id"))},
                 {"when", NDFC_MAP({"platform", ndfc_text(session->platform)})});
    return NDFC_MAP({"name", ndfc_text(session->platform)}, {"protocol", ndfc_int(CODEC_PROTOCOL)},
                    {"platform", ndfc_text(session->platform)}, {"subscribe", NDFC_LIST(turn_end)});
}

static ndfc_value *deliver(session *session, const ndfc_value *params)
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
    console_end(session->console);
    ndfc_free(message);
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
    if (ndfc_is(frame, "event", "init"))
        ndfc_assign(&session->bot_name, ndfc_get_text(ndfc_get(params, "bot"), "name"));
    if (ndfc_is(frame, "event", "on_turn_end"))
        session->turn_news = true;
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

static void detach(session *session)
{
    wire_close(session->adapter);
    session->adapter = NULL;
}

static void peers_changed(void *context, size_t peers)
{
    session *session = context;
    if (peers > 0)
        return;
    detach(session);
    if (!session->guest)
        console_remark(session->console, STYLE_WARNING, "The connection to the host has ended.%s",
                       console_is_terminal(session->console) ? " The next line opens another."
                                                             : "");
}

static void mention_rehearsal(session *session, const ndfc_value *status)
{
    const ndfc_value *actor = ndfc_find(ndfc_get(status, "models"), "task", "actor");
    if (ndfc_get_bool(actor, "rehearsal") && console_is_terminal(session->console))
        console_remark(session->console, STYLE_WARNING,
                       "No model is set up, so the answers are a rehearsal.");
}

/* No event says that the handshake is through, and nothing is delivered before it is. */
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

static bool attach(session *session, ndfc_error *error)
{
    static const wire_handlers handlers = {.peers_changed = peers_changed, .requested = requested};
    ndfc_value *paths = remote_try_take(session->call, "attach", NULL, error);
    if (paths)
        session->adapter = wire_dial(remote_loop(session->call), WIRE_REP,
                                     ndfc_get_text(paths, "socket"), &handlers, session, error);
    ndfc_free(paths);
    return session->adapter && await_serving(session, error);
}

/* The host */

static cli_exit start_host(session *session)
{
    ndfc_error error;
    session->launch = launch_new(session->call, session->console, session->platform, &error);
    if (!session->launch)
        return cli_fail("%s", error.text);
    launch_show_log(session->launch, session->whole_log);
    cli_exit status = launch_await(session->launch);
    session->failed = session->failed || launch_had_errors(session->launch);
    return status;
}

/* Of several chats that find no host, one starts it and the others wait for it. */
static cli_exit find_host(session *session)
{
    session->guest = false;
    while (!remote_control(session->call, NULL)) {
        session->host_lock = take_lock(session, host_lock_name, LOCK_EX);
        if (session->host_lock >= 0 || errno != EWOULDBLOCK)
            return start_host(session);
        if (console_is_stopped(session->console))
            return CLI_FAILED;
        console_pause(session->console);
    }
    int probe = take_lock(session, host_lock_name, LOCK_SH);
    session->guest = probe < 0 && errno == EWOULDBLOCK;
    release_lock(&probe);
    return CLI_OK;
}

static cli_exit join_host(session *session)
{
    static const char *const for_a_start[] = {"no-default-plugins", "seed", "watch"};
    const ndfc_value *flags = session->call->flags;
    for (size_t i = 0; i < NDFC_COUNT(for_a_start); i++)
        if (ndfc_has(flags, for_a_start[i]))
            console_remark(session->console, STYLE_WARNING,
                           "A host is running already, so --%s has no effect.", for_a_start[i]);

    const ndfc_value *specs = ndfc_get(flags, "plugin");
    for (size_t i = 0; i < ndfc_count(specs); i++) {
        ndfc_value *added = remote_add_plugin(session->call, ndfc_as_text(ndfc_at(specs, i)));
        if (!added)
            return CLI_FAILED;
        ndfc_push(session->added_plugins, ndfc_get(added, "name"));
        ndfc_free(added);
    }
    return CLI_OK;
}

cli_exit link_open(session *session)
{
    ndfc_error error = {"interrupted"};
    bool was_guest = session->guest;
    /* A guest tries again, since the chat whose host it found may just be ending. */
    for (int tries = 0; tries < GUEST_TRIES && !console_is_stopped(session->console); tries++) {
        link_close(session);
        cli_exit status = find_host(session);
        if (status != CLI_OK)
            return status;
        if (attach(session, &error))
            return session->launch ? CLI_OK : join_host(session);
        was_guest = was_guest || session->guest;
        if (!was_guest || session->launch)
            break;
        console_pause(session->console);
    }
    detach(session);
    session->guest = false;
    talk_fail(session, "%s", error.text);
    return CLI_FAILED;
}

void link_close(session *session)
{
    detach(session);
    for (size_t i = 0; i < ndfc_count(session->added_plugins); i++) {
        ndfc_value *params = NDFC_MAP({"name", ndfc_share(ndfc_at(session->added_plugins, i))});
        ndfc_free(remote_try_take(session->call, "remove_plugin", params, NULL));
    }
    ndfc_replace_take(&session->added_plugins, ndfc_list());
    launch_free(session->launch);
    session->launch = NULL;
    release_lock(&session->host_lock);
}
