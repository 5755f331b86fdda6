/* The chat's own commands, such as /why and /attach. */
#include <stdlib.h>
#include <string.h>

#include <histedit.h>
#include <ndfc/media.h>

#include "base/nearest.h"
#include "cli/chat/bot_commands.h"
#include "cli/chat/session.h"
#include "cli/client/remote.h"
#include "cli/input.h"
#include "proto/items.h"
#include "proto/prefix.h"

enum {
    LARGEST_FILE = 30 * 1024 * 1024, /* what fits a frame; the host has its own limit */
    QUOTABLE_MESSAGES = 100,
};

typedef struct command {
    const char *name;
    const char *arguments; /* the optional ones are in brackets */
    const char *help;
    void (*run)(session *session, const char *rest);
} command;

/* These subcommands of ndfc-host also work as commands here. */
static const char *const subcommands[] = {
    "/status", "/drafts", "/outbox",        "/records",  "/state",  "/forget",
    "/reply",  "/send",   "/conversations", "/messages", "/reload", "/plugin",
};

static void note(session *session, const char *text)
{
    if (console_is_terminal(session->console))
        console_remark(session->console, STYLE_FAINT, "%s", text);
}

/* The words as a shell would split them, or NULL. */
static ndfc_value *split_words(session *session, const char *text)
{
    Tokenizer *tokenizer = ndfc_must(tok_init(NULL));
    int count = 0;
    const char **found = NULL;
    ndfc_value *words = tok_str(tokenizer, text, &count, &found) == 0 ? ndfc_list() : NULL;
    for (int i = 0; words && i < count; i++)
        ndfc_push_take(words, ndfc_text(found[i]));
    tok_end(tokenizer);
    if (!words)
        talk_fail(session, "A quotation mark is not closed.");
    return words;
}

static void run_subcommand_take(session *session, ndfc_value *words)
{
    if (words && cli_run_within(session->call, words) != CLI_OK)
        session->failed = true;
    fflush(stdout);
    ndfc_free(words);
}

static void why(session *session, const char *rest)
{
    char *line = ndfc_format("why %s --turns 1 %s", session->stream, rest);
    run_subcommand_take(session, split_words(session, line));
    free(line);
}

static void enter_private(session *session, const char *rest)
{
    (void)rest;
    talk_enter(session, "private", false);
}

static void enter_group(session *session, const char *rest)
{
    (void)rest;
    talk_enter(session, "group", false);
}

/* A path as typed, or as a terminal writes one that is dropped on it. */
static char *path_of(session *session, const char *text)
{
    const char *home = getenv("HOME");
    if (home && has_prefix(text, "~/"))
        return ndfc_format("%s%s", home, text + 1);
    if (*text != '\'' && *text != '"' && !strstr(text, "\\ "))
        return ndfc_strdup(text);
    ndfc_value *words = split_words(session, text);
    char *path = ndfc_strdup(words ? ndfc_as_text(ndfc_at(words, 0)) : text);
    ndfc_free(words);
    return path;
}

bool own_commands_load_page(session *session, const char *path, ndfc_error *error)
{
    char *text = input_text(path, error);
    if (!text)
        return false;
    size_t title_size = strcspn(text, "\n");
    ndfc_set_take(session->page, "title", ndfc_text_sized(text, title_size));
    ndfc_set_take(session->page, "text", ndfc_text_take(ndfc_text_trim(text + title_size)));
    free(text);
    return true;
}

static void enter_comment(session *session, const char *rest)
{
    ndfc_error error;
    char *path = path_of(session, rest);
    if (*path && !own_commands_load_page(session, path, &error))
        talk_fail(session, "%s", error.text);
    else
        talk_enter(session, "comment", false);
    free(path);
}

static void toggle_page(session *session, const char *rest)
{
    (void)rest;
    bool enabled = !ndfc_get_bool(session->page, "enabled");
    ndfc_set_take(session->page, "enabled", ndfc_bool(enabled));
    note(session, enabled ? "The bot answers comments on this page."
                          : "The page is disabled: only a wake word gets an answer.");
}

static void start_new(session *session, const char *rest)
{
    (void)rest;
    talk_enter(session, session->chat_type, true);
}

static void speak_as(session *session, const char *name)
{
    ndfc_assign(&session->sender, name);
}

static void quote(session *session, const char *words)
{
    ndfc_value *params =
        NDFC_MAP({"stream_id", ndfc_text(session->stream)}, {"limit", ndfc_int(QUOTABLE_MESSAGES)});
    ndfc_value *items = remote_try_take(session->call, "messages", params, NULL);
    ndfc_replace_take(&session->quoted, NULL);
    for (size_t i = ndfc_count(items); i > 0 && !session->quoted; i--) {
        const ndfc_value *message = ndfc_get(ndfc_at(items, i - 1), "message");
        if (*words ? strcasestr(ndfc_get_text(message, "text"), words) != NULL
                   : ndfc_get_bool(message, "from_bot"))
            session->quoted = ndfc_share(message);
    }
    ndfc_free(items);
    if (session->quoted)
        note(session, "The next message quotes it.");
    else if (*words)
        talk_fail(session, "No recent message holds \"%s\".", words);
    else
        talk_fail(session, "The bot has said nothing to quote.");
}

static void add_to_next_take(session *session, const char *key, ndfc_value *item)
{
    if (!session->attached)
        session->attached = ndfc_map();
    items_push_under_take(session->attached, key, item);
    note(session, "It goes with the next message. An empty line sends it alone.");
}

static const char *kind_of(ndfc_media media)
{
    if (strstr(media.type, "audio/"))
        return "audio";
    return strstr(media.type, "video/") ? "video" : "file";
}

/* The bytes say what the file is, unless `as_image` does. */
static void attach(session *session, const char *rest, bool as_image)
{
    ndfc_error error;
    ndfc_buffer bytes = {0};
    char *path = path_of(session, rest);
    bool is_read = input_bytes(path, LARGEST_FILE, &bytes, &error);
    ndfc_media media = ndfc_media_of(bytes.data, bytes.size);
    if (!is_read)
        talk_fail(session, "%s", error.text);
    else if (as_image || media.is_picture)
        add_to_next_take(session, "images", NDFC_MAP({"data", ndfc_bytes(bytes.data, bytes.size)}));
    else
        add_to_next_take(session, "attachments",
                         NDFC_MAP({"kind", ndfc_text(kind_of(media))},
                                  {"name", ndfc_text(basename(path))},
                                  {"data", ndfc_bytes(bytes.data, bytes.size)}));
    free(path);
    free(bytes.data);
}

static void attach_any(session *session, const char *rest)
{
    attach(session, rest, false);
}

static void attach_image(session *session, const char *rest)
{
    attach(session, rest, true);
}

static void toggle_gate(session *session, const char *rest)
{
    (void)rest;
    session->show_gate = !session->show_gate;
    note(session, session->show_gate ? "The gate's reasons are shown."
                                     : "The gate's reasons are shown only for a refusal.");
}

static void toggle_log(session *session, const char *rest)
{
    (void)rest;
    if (!session->launch) {
        talk_fail(session, "This chat did not start the host, so its log is elsewhere.");
        return;
    }
    session->whole_log = !session->whole_log;
    launch_show_log(session->launch, session->whole_log);
    note(session,
         session->whole_log ? "The whole log is shown." : "Only warnings and errors are shown.");
}

static void quit(session *session, const char *rest)
{
    (void)rest;
    session->over = true;
}

static void help(session *session, const char *rest);

static const command commands[] = {
    {"/why", "[--prompt]", "Explain the last turn", why},
    {"/gate", "", "Show or hide why the gate lets a message through", toggle_gate},
    {"/private", "", "Go to the private chat", enter_private},
    {"/group", "", "Go to the group: \"Ada: hi\" speaks as Ada, and @bot is a mention",
     enter_group},
    {"/comment", "[FILE]", "Go to the comments under an article; its first line is the title",
     enter_comment},
    {"/page", "", "Disable or enable the bot on that article", toggle_page},
    {"/new", "", "Start a fresh conversation of this kind", start_new},
    {"/as", "NAME", "Speak as this person from now on", speak_as},
    {"/quote", "[WORDS]", "Answer the bot's last message, or the last with these words", quote},
    {"/attach", "FILE", "Attach a picture, a voice recording or a file to the next message",
     attach_any},
    {"/image", "FILE", "Attach it as a picture, whatever it holds", attach_image},
    {"/say", "TEXT", "Send this as it is, even with a slash or a name in front", talk_say_as_user},
    {"/log", "", "Show or hide the host's whole log, with what plugins print", toggle_log},
    {"/help", "", "Show this list", help},
    {"/quit", "", "Leave, as Ctrl-D does", quit},
};

static void help(session *session, const char *rest)
{
    (void)rest;
    const int column = 18;
    for (size_t i = 0; i < NDFC_COUNT(commands); i++) {
        display_print(stderr, STYLE_STRONG, "  %s", commands[i].name);
        fprintf(stderr, " %-*s", column - 3 - (int)strlen(commands[i].name), commands[i].arguments);
        display_paragraph(stderr, STYLE_PLAIN, column, commands[i].help);
    }
    ndfc_buffer more = {0};
    ndfc_buffer_add_text(&more, "As in ndfc-host:");
    for (size_t i = 0; i < NDFC_COUNT(subcommands); i++)
        ndfc_buffer_join(&more, " ", subcommands[i]);
    ndfc_buffer_join(&more, "\n",
                     "Tab completes a command, and Alt-Enter starts a new line in a message.");
    fputs("  ", stderr);
    display_paragraph(stderr, STYLE_FAINT, 2, more.data);
    free(more.data);
    ndfc_value *own = own_commands_names();
    bot_commands_print(session, own, column);
    ndfc_free(own);
}

ndfc_value *own_commands_names(void)
{
    ndfc_value *names = ndfc_list();
    for (size_t i = 0; i < NDFC_COUNT(commands); i++)
        ndfc_push_take(names, ndfc_text(commands[i].name));
    for (size_t i = 0; i < NDFC_COUNT(subcommands); i++)
        ndfc_push_take(names, ndfc_text(subcommands[i]));
    return names;
}

void own_commands_run(session *session, const char *line, const char *name, const char *rest)
{
    for (size_t i = 0; i < NDFC_COUNT(commands); i++) {
        const command *found = &commands[i];
        if (strcmp(found->name, name) != 0)
            continue;
        if (!*rest && *found->arguments && *found->arguments != '[')
            talk_fail(session, "%s needs %s.", name, found->arguments);
        else if (*rest && !*found->arguments)
            talk_fail(session, "%s takes nothing after it.", name);
        else
            found->run(session, rest);
        return;
    }

    ndfc_value *names = own_commands_names();
    ndfc_value *all = bot_commands_names(session);
    const char *hint =
        ndfc_count(all) ? "" : " For /reset, /mute and the like, add commands to [host] plugins.";
    for (size_t i = 0; i < ndfc_count(names); i++)
        ndfc_push(all, ndfc_at(names, i));
    const char *near = nearest_name(name, all);
    if (ndfc_holds_text(names, name))
        run_subcommand_take(session, split_words(session, line + 1));
    else if (near)
        talk_fail(session, "There is no command %s; did you mean %s?", name, near);
    else
        talk_fail(session, "There is no command %s. /help lists them, and /say sends any text.%s",
                  name, hint);
    ndfc_free(all);
    ndfc_free(names);
}
