/* One run of `ndfc-host chat`.
 *
 * Each chat is the adapter of a platform of its own, so several can run at once: `tty`, or `tty-`
 * and its name. Its streams are `tty:private`, `tty:group` and `tty:comment`, with a number
 * added for each fresh start.
 *
 * Callbacks only print and set flags. Every request to the host is made outside a callback. */
#ifndef HOST_CLI_CHAT_SESSION_H
#define HOST_CLI_CHAT_SESSION_H

#include "cli/chat/console.h"
#include "cli/chat/launch.h"
#include "proto/wire.h"

typedef struct session {
    cli_call *call;
    console *console;
    char *platform;
    char *bot_name;
    ndfc_value *bot_aliases;
    char *prefix;  /* of the bot's commands */
    int name_lock; /* held while this chat has its platform */

    /* The host */
    wire *adapter;    /* NULL while there is no host */
    launch *launch;   /* if this chat started it */
    int host_lock;    /* held while the host that this chat started runs */
    bool shares_host; /* another chat started it, and will stop it on exit */
    ndfc_value *added_plugins;
    bool whole_log;

    /* The conversation */
    char *chat_type;
    char *stream;
    int64_t next_number; /* for a message's id */
    int64_t last_turn;   /* reported */
    wire_call *settling;
    bool unsettled;   /* a message was posted, and `settle` has not yet answered */
    bool unexplained; /* no turn has ended since that post */
    bool turns_pending;
    bool show_gate;
    bool unanswered; /* the latest attempt to answer failed */
    bool failed;     /* some line was not carried out */
    bool over;

    /* The next message */
    char *sender;
    ndfc_value *quoted;
    ndfc_value *attached; /* its `images` and `attachments`, or NULL */
    ndfc_value *page;
} session;

/* connection.c: finding or starting the host. Each failure has been reported. */

cli_exit connection_claim_platform(session *session,
                                   const char *name); /* NULL takes the first free */
cli_exit connection_open(session *session);           /* starts a host if none runs */
void connection_close(session *session);

/* adapter.c: the chat as a plugin */

bool adapter_attach(session *session, ndfc_error *error); /* returns once it is serving */
void adapter_detach(session *session);

/* talk.c: the conversation */

/* Goes to the latest conversation of this type, or starts a fresh one. */
bool talk_enter(session *session, const char *chat_type, bool fresh);

/* Posts `text` with whatever was quoted and attached. */
void talk_say(session *session, const char *sender, const char *text, bool as_admin);

/* The same as the user, who counts as an admin in what may be a command of the bot's. */
void talk_say_as_user(session *session, const char *text);

/* Does what callbacks have left to do: reports turns, and reconnects if the host has exited. */
void talk_process_pending(void *session);

/* Says what went wrong, and marks the session as failed. */
void talk_fail(session *session, const char *format, ...) NDFC_PRINTF(2, 3);

/* lines.c: what a line means */

void lines_run(session *session, const char *line);

/* own_commands.c: the chat's own commands */

/* `name` is the line's first word, and `rest` what follows it. */
void own_commands_run(session *session, const char *line, const char *name, const char *rest);
ndfc_value *own_commands_names(void); /* their names, with the slash */
bool own_commands_load_page(session *session, const char *path, ndfc_error *error);

#endif
