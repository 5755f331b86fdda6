#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "base/nearest.h"
#include "cli/client/remote.h"
#include "cli/flags.h"
#include "cli/help.h"
#include "cli/output/display.h"
#include "proto/prefix.h"

/* --help lists the commands in this order. */
/* clang-format off */
static const cli_command *const commands[] = {
    &cli_daemon,
    &cli_console,
    &cli_chat,
    &cli_init,
    &cli_check_config,
    &cli_check_model,
    &cli_persona_import,
    &cli_status,
    &cli_costs,
    &cli_why,
    &cli_replay,
    &cli_tail,
    &cli_conversations,
    &cli_messages,
    &cli_search,
    &cli_records,
    &cli_unanswered,
    &cli_unanswered_answer,
    &cli_unanswered_dismiss,
    &cli_reply,
    &cli_send,
    &cli_unmute,
    &cli_drafts,
    &cli_drafts_edit,
    &cli_drafts_approve,
    &cli_drafts_reject,
    &cli_outbox,
    &cli_outbox_resend,
    &cli_outbox_drop,
    &cli_jobs,
    &cli_jobs_cancel,
    &cli_notes,
    &cli_notes_add,
    &cli_notes_edit,
    &cli_notes_delete,
    &cli_state,
    &cli_forget,
    &cli_reset,
    &cli_erase,
    &cli_export,
    &cli_backup,
    &cli_reload,
    &cli_plugin_add,
    &cli_plugin_remove,
    &cli_plugin_new,
    &cli_plugin_check,
    NULL,
};
/* clang-format on */

const char *cli_argument(const cli_call *call, size_t index)
{
    const ndfc_value *argument = ndfc_at(call->arguments, index);
    return argument ? ndfc_as_text(argument) : NULL;
}

static void print_error(const char *format, va_list arguments) NDFC_PRINTF(1, 0);
static void print_error(const char *format, va_list arguments)
{
    char *text = ndfc_vformat(format, arguments);
    fflush(stdout);
    display_print(stderr, STYLE_PLAIN, "ndfc-host: %s\n", text);
    free(text);
}

cli_exit cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    return CLI_FAILED;
}

cli_exit cli_misuse(const cli_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    const char *name = call->command->name;
    fprintf(stderr, "See `ndfc-host %s%s--help`.\n", name, *name ? " " : "");
    return CLI_MISUSED;
}

cli_exit cli_done_take(const cli_call *call, ndfc_value *answer, const char *format, ...)
{
    if (!answer)
        return CLI_FAILED;
    va_list arguments;
    va_start(arguments, format);
    char *sentence = ndfc_vformat(format, arguments);
    va_end(arguments);
    if (call->json)
        display_json(answer);
    else
        display_print(stdout, STYLE_PLAIN, "%s\n", sentence);
    free(sentence);
    ndfc_free(answer);
    return CLI_OK;
}

static const cli_command *find_command(const char *name)
{
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

static bool is_group(const char *name)
{
    for (size_t i = 0; commands[i]; i++)
        if (help_in_group(commands[i], name))
            return true;
    return false;
}

/* Separates the command's name from its words. Only the flags that every command has may stand
 * before or inside the name, and `help NAME` is `NAME --help`. */
static char *take_name(const ndfc_value *line, ndfc_value *words)
{
    ndfc_buffer name = {0};
    bool open = true;
    for (size_t i = 0; i < ndfc_count(line); i++) {
        const char *word = ndfc_as_text(ndfc_at(line, i));
        bool place = strcmp(word, "--config") == 0 || strcmp(word, "--state-dir") == 0;
        if (open && !name.size && strcmp(word, "help") == 0) {
            ndfc_push_take(words, ndfc_text("--help"));
        } else if (open && word[0] && word[0] != '-') {
            ndfc_buffer_join(&name, " ", word);
            open = is_group(name.data);
        } else if (open && place && i + 1 < ndfc_count(line)) {
            ndfc_push_take(words, ndfc_textf("%s=%s", word, ndfc_as_text(ndfc_at(line, ++i))));
        } else {
            open = open && (has_prefix(word, "--config=") || strcmp(word, "--json") == 0 ||
                            has_prefix(word, "--state-dir="));
            ndfc_push_take(words, ndfc_text(word));
        }
    }
    return ndfc_buffer_finish(&name);
}

static cli_exit unknown_command(const char *name, const ndfc_value *words)
{
    if (is_group(name)) {
        help_group(name, commands);
        bool asked = ndfc_holds_text(words, "--help") || ndfc_holds_text(words, "-h");
        return asked ? CLI_OK : CLI_MISUSED;
    }

    ndfc_value *names = ndfc_list();
    for (size_t i = 1; commands[i]; i++) {
        const char *known = commands[i]->name;
        ndfc_push_take(names, ndfc_text_sized(known, strcspn(known, " ")));
        ndfc_push_take(names, ndfc_text(known));
    }
    const char *near = nearest_name(name, names);
    const cli_call call = {.command = &cli_daemon};
    if (near)
        cli_misuse(&call, "there is no command \"%s\"; did you mean \"%s\"?", name, near);
    else
        cli_misuse(&call, "there is no command \"%s\"", name);
    ndfc_free(names);
    return CLI_MISUSED;
}

static cli_exit run_command(cli_call *call, const ndfc_value *words)
{
    const cli_command *command = call->command;
    ndfc_error error;
    if (!flags_read(call, words, &error))
        return cli_misuse(call, "%s", error.text);
    if (ndfc_get_bool(call->flags, "help")) {
        help_command(command, commands);
        return CLI_OK;
    }
    if (ndfc_count(call->arguments) < command->least)
        return cli_misuse(call, "%s needs %s", command->name, command->arguments);

    const char *surplus = cli_argument(call, command->most);
    if (surplus && command == &cli_daemon && find_command(surplus))
        return cli_misuse(call, "the command comes first: ndfc-host %s [FLAG]...", surplus);
    if (surplus)
        return cli_misuse(call, "\"%s\" is one argument too many", surplus);
    return command->run(call);
}

/* Fills in the call, except for its connection, and runs it. */
static cli_exit run_line(cli_call *call, const ndfc_value *line)
{
    ndfc_value *words = ndfc_list();
    char *name = take_name(line, words);
    call->command = find_command(name);
    cli_exit status = call->command ? run_command(call, words) : unknown_command(name, words);
    ndfc_free(call->arguments);
    ndfc_free(call->flags);
    ndfc_free(words);
    free(name);
    return status;
}

cli_exit cli_run_within(cli_call *outer, const ndfc_value *line)
{
    cli_call call = {
        .config_file = outer->config_file,
        .state_dir = outer->state_dir,
        .remote = outer->remote,
    };
    cli_exit status = run_line(&call, line);
    outer->remote = call.remote;
    return status;
}

int cli_main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (ndfc_text_valid_size(argv[i], strlen(argv[i])) < strlen(argv[i])) {
            cli_fail("argument %d is not UTF-8", i);
            return CLI_MISUSED;
        }
    }
    ndfc_value *line = ndfc_list();
    for (int i = 1; i < argc; i++)
        ndfc_push_take(line, ndfc_text(argv[i]));

    cli_call call = {0};
    cli_exit status = run_line(&call, line);
    if (fflush(stdout) != 0 && errno != EPIPE && status == CLI_OK)
        status = cli_fail("cannot write the output: %s", strerror(errno));
    remote_close(call.remote);
    ndfc_free(line);
    return (int)status;
}
