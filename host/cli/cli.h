/* The command line. A subcommand is one file that defines a cli_command, a declaration at the end
 * of this header, and a row in the table in cli.c. Its flags, its --help and the checks on its
 * arguments all follow from that definition. */
#ifndef HOST_CLI_CLI_H
#define HOST_CLI_CLI_H

#include <ndfc/value.h>

typedef enum cli_exit {
    CLI_OK = 0,
    CLI_FAILED = 1,
    CLI_MISUSED = 2, /* a wrong call or config */
} cli_exit;

typedef enum cli_flag_kind {
    CLI_SWITCH, /* true */
    CLI_TEXT,
    CLI_NUMBER, /* a whole number from 0 */
    CLI_LIST,   /* may be repeated; a list of texts */
} cli_flag_kind;

typedef struct cli_flag {
    const char *name; /* without its dashes */
    cli_flag_kind kind;
    const char *placeholder; /* "FILE"; NULL for a switch. "a|b" allows only those. */
    const char *help;
} cli_flag;

typedef struct cli_call cli_call;

enum {
    CLI_ANY = 1000 * 1000
};

typedef struct cli_command {
    const char *name;      /* one word or two: "status", "plugin new" */
    const char *arguments; /* for the usage line: "STREAM [MESSAGE]"; may be NULL */
    const char *summary;   /* a short line, with no full stop */
    const char *details;   /* further lines for --help; may be NULL */
    size_t least;          /* how many arguments */
    size_t most;
    const cli_flag *flags; /* ends with {0}; may be NULL. --config and --state-dir need no entry. */
    bool json;             /* it takes --json */
    cli_exit (*run)(cli_call *call);
} cli_command;

struct cli_call {
    const cli_command *command;
    ndfc_value *arguments;   /* a list of texts */
    ndfc_value *flags;       /* those given, by name */
    const char *config_file; /* as given, or NULL: base/paths.h knows the defaults */
    const char *state_dir;   /* the same */
    bool json;
    struct remote *remote; /* see client/remote.h */
};

int cli_main(int argc, char **argv);

/* Runs a command line (a list of texts, without the program's name) inside another command, with
 * that one's config, state folder and connection. */
cli_exit cli_run_within(cli_call *outer, const ndfc_value *line);

/* The argument at `index`, or NULL. */
const char *cli_argument(const cli_call *call, size_t index);

/* Each says what went wrong on stderr and returns its exit code. */
cli_exit cli_fail(const char *format, ...) NDFC_PRINTF(1, 2);
cli_exit cli_misuse(const cli_call *call, const char *format, ...) NDFC_PRINTF(2, 3);

/* The end of a command that asked for something: prints the sentence, or with --json the answer.
 * NULL is a failure that has been reported. */
cli_exit cli_done_take(const cli_call *call, ndfc_value *answer, const char *format, ...)
    NDFC_PRINTF(3, 4);

extern const cli_command cli_backup;
extern const cli_command cli_chat;
extern const cli_command cli_console;
extern const cli_command cli_conversations;
extern const cli_command cli_costs;
extern const cli_command cli_daemon;
extern const cli_command cli_init;
extern const cli_command cli_check_config;
extern const cli_command cli_check_model;
extern const cli_command cli_drafts;
extern const cli_command cli_drafts_approve;
extern const cli_command cli_drafts_edit;
extern const cli_command cli_drafts_reject;
extern const cli_command cli_erase;
extern const cli_command cli_export;
extern const cli_command cli_forget;
extern const cli_command cli_jobs;
extern const cli_command cli_jobs_cancel;
extern const cli_command cli_messages;
extern const cli_command cli_notes;
extern const cli_command cli_notes_add;
extern const cli_command cli_notes_delete;
extern const cli_command cli_notes_edit;
extern const cli_command cli_outbox;
extern const cli_command cli_outbox_drop;
extern const cli_command cli_outbox_resend;
extern const cli_command cli_persona_import;
extern const cli_command cli_plugin_add;
extern const cli_command cli_plugin_check;
extern const cli_command cli_plugin_new;
extern const cli_command cli_plugin_remove;
extern const cli_command cli_records;
extern const cli_command cli_unanswered;
extern const cli_command cli_unanswered_answer;
extern const cli_command cli_unanswered_dismiss;
extern const cli_command cli_reload;
extern const cli_command cli_replay;
extern const cli_command cli_reply;
extern const cli_command cli_reset;
extern const cli_command cli_search;
extern const cli_command cli_send;
extern const cli_command cli_unmute;
extern const cli_command cli_state;
extern const cli_command cli_status;
extern const cli_command cli_tail;
extern const cli_command cli_why;

#endif
