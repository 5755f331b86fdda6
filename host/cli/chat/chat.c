/* ndfc-host chat */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/chat/session.h"
#include "cli/input.h"

/* Piped lines are sent one at a time. The next is read when the conversation has settled. */
static void await_answer(session *session)
{
    talk_process_pending(session);
    while (session->unsettled && session->adapter && !console_is_stopped(session->console)) {
        console_wait(session->console);
        talk_process_pending(session);
    }
    session->failed = session->failed || session->unanswered;
}

/* On a terminal, a line that is typed after the host has exited finds or starts another host. */
static bool ensure_connected(session *session, const char *line)
{
    return session->adapter || strcmp(line, "/quit") == 0 || connection_open(session) == CLI_OK;
}

static void take_line(session *session, const ndfc_buffer *bytes)
{
    ndfc_error error;
    char *line = input_clean(bytes->size ? bytes->data : "", bytes->size, &error);
    if (!line)
        talk_fail(session, "A line was left out: %s.", error.text);
    else if (ensure_connected(session, line))
        lines_run(session, line);
    free(line);
}

static bool read_line(session *session)
{
    ndfc_buffer bytes = {0};
    bool alone = strcmp(session->chat_type, "private") == 0;
    char *prompt = ndfc_format("%s> ", alone ? "" : session->sender);
    bool read = console_read(session->console, prompt, &bytes);
    if (read && (session->adapter || console_is_terminal(session->console)))
        take_line(session, &bytes);
    free(prompt);
    free(bytes.data);
    return read && !session->over;
}

static cli_exit converse(session *session)
{
    if (console_is_terminal(session->console)) {
        while (read_line(session))
            continue;
        return CLI_OK;
    }
    do
        await_answer(session);
    while (session->adapter && read_line(session));
    if (session->attached && session->adapter && !console_is_stopped(session->console)) {
        lines_run(session, "");
        await_answer(session);
    }
    bool whole = session->adapter && !console_is_stopped(session->console);
    return whole && !session->failed ? CLI_OK : CLI_FAILED;
}

static cli_exit run_chat(session *session)
{
    const ndfc_value *flags = session->call->flags;
    if (console_is_terminal(session->console)) {
        display_print(stdout, STYLE_STRONG, "ndfc-host " NDFC_VERSION);
        display_print(stdout, STYLE_FAINT, "  /help lists the commands, and Ctrl-D leaves.\n");
    }
    cli_exit status = connection_open(session);
    if (status != CLI_OK)
        return status;
    if (!talk_enter(session, session->chat_type, ndfc_get_bool(flags, "new")))
        return CLI_FAILED;
    return converse(session);
}

static cli_exit prepare(session *session)
{
    const ndfc_value *flags = session->call->flags;
    bool comment = ndfc_has(flags, "comment") || ndfc_has(flags, "page");
    if (comment && ndfc_has(flags, "group"))
        return cli_misuse(session->call, "a chat is a group or a comment thread, not both");
    if (comment || ndfc_has(flags, "group"))
        ndfc_assign(&session->chat_type, comment ? "comment" : "group");
    if (ndfc_has(flags, "as"))
        ndfc_assign(&session->sender, ndfc_get_text(flags, "as"));
    ndfc_error error;
    if (ndfc_has(flags, "page") &&
        !own_commands_load_page(session, ndfc_get_text(flags, "page"), &error))
        return cli_misuse(session->call, "%s", error.text);
    return connection_claim_platform(session, cli_argument(session->call, 0));
}

static void clear(session *session)
{
    if (session->name_lock >= 0)
        close(session->name_lock);
    free(session->platform);
    free(session->bot_name);
    ndfc_free(session->bot_aliases);
    free(session->prefix);
    free(session->chat_type);
    free(session->stream);
    free(session->sender);
    ndfc_free(session->added_plugins);
    ndfc_free(session->quoted);
    ndfc_free(session->attached);
    ndfc_free(session->page);
}

static cli_exit run(cli_call *call)
{
    session session = {
        .call = call,
        .name_lock = -1,
        .host_lock = -1,
        .chat_type = ndfc_strdup("private"),
        .sender = ndfc_strdup("User"),
        .page = NDFC_MAP({"title", ndfc_text("A test page")}, {"enabled", ndfc_bool(true)}),
        .show_gate = ndfc_get_bool(call->flags, "gate"),
        .whole_log = ndfc_get_bool(call->flags, "log"),
    };
    cli_exit status = prepare(&session);
    if (status == CLI_OK) {
        ndfc_value *completions = own_commands_names();
        session.console = console_new(call, completions, talk_process_pending, &session);
        ndfc_free(completions);
        status = run_chat(&session);
        if (session.settling)
            wire_cancel(session.settling);
        connection_close(&session);
        console_free(session.console);
    }
    clear(&session);
    return status;
}

static const cli_flag flags[] = {
    {"group", CLI_SWITCH, NULL, "Play a group: \"Ada: hi\" speaks as Ada; @bot mentions"},
    {"comment", CLI_SWITCH, NULL, "Play a comment thread"},
    {"page", CLI_TEXT, "FILE", "Its article; the first line is the title"},
    {"as", CLI_TEXT, "NAME", "Your name (User)"},
    {"new", CLI_SWITCH, NULL, "Start a fresh conversation"},
    {"gate", CLI_SWITCH, NULL, "Show why the gate lets each message through"},
    {"plugin", CLI_LIST, "SPEC", "Run this plugin for the length of the chat"},
    {"no-default-plugins", CLI_SWITCH, NULL,
     "For a host that the chat starts, as are the next three"},
    {"seed", CLI_NUMBER, "N", "Make every die repeatable"},
    {"watch", CLI_SWITCH, NULL, "Reload a plugin when its files change"},
    {"log", CLI_SWITCH, NULL, "Show the whole log, with what plugins print"},
    {0},
};

const cli_command cli_chat = {
    .name = "chat",
    .arguments = "[NAME]",
    .summary = "Talk to the bot in the terminal",
    .details =
        "It starts a host if none is running, and goes on where the chat of this NAME left\n"
        "off. Type /help there for its commands. Piped lines are sent one at a time: stdout\n"
        "gets the conversation, and stderr the reason for each silence.",
    .most = 1,
    .flags = flags,
    .run = run,
};
