/* Replies that have not been sent. This is the code that `drafts`, `outbox`, `unanswered` and `why`
 * share. `states` ends with NULL. */
#ifndef HOST_CLI_REPLIES_UNSENT_H
#define HOST_CLI_REPLIES_UNSENT_H

#include "cli/cli.h"

extern const char *const unsent_drafts[];
extern const char *const unsent_stuck[];  /* nothing more happens until the operator decides */
extern const char *const unsent_outbox[]; /* on the way or stuck */

/* Every reply in these states, oldest first; of all conversations if `stream` is "". NULL is a
 * failure that has been reported. */
ndfc_value *unsent_list(cli_call *call, const char *const *states, const char *stream);

/* Reads the call's argument at `index` as an id. */
cli_exit unsent_read_id(const cli_call *call, size_t index, int64_t *id);

/* Checks that a call with unsent_choice_flags gives either IDs or --all. */
cli_exit unsent_check_choice(cli_call *call);

/* The reply whose id is the call's argument at `index`, if it is in one of these states. */
cli_exit unsent_find(cli_call *call, const char *const *states, size_t index, ndfc_value **reply);

/* A command that approves or rejects the replies named by its arguments, or with --all every one
 * in `states`. It takes unsent_choice_flags. */
typedef struct unsent_decision {
    const char *const *states;
    const char *method;
    const char *done; /* "Approved" */
    const char *one;  /* "draft" */
    const char *many;
} unsent_decision;

extern const cli_flag unsent_choice_flags[];
cli_exit unsent_decide(cli_call *call, const unsent_decision *decision);

#endif
