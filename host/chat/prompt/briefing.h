/* Starting a session, or refreshing it: writing its brief, and the history that the model has yet
 * to read. */
#ifndef HOST_CHAT_PROMPT_BRIEFING_H
#define HOST_CHAT_PROMPT_BRIEFING_H

#include "chat/conversation/run.h"
#include "chat/prompt/brief.h"

typedef struct briefing {
    ndfc_value *(*own_tools)(const chat *chat); /* declares the host's built-in actions */
    brief brief;
    bool opens_session;
    int64_t epoch;           /* the chat's epoch when the briefing began */
    ndfc_value *history;     /* the earlier messages that the model has yet to read */
    int64_t history_seq;     /* the seq of the first of them, or 0 */
    bool skips_history;      /* There may be more such messages than `history` holds. */
    ndfc_value *corrections; /* new lines for the context */
    char *history_text;      /* the section of the prompt that holds the history, or NULL */
    char *summary;           /* the summary in the request that is under way, or NULL */
} briefing;

extern const packed_field briefing_fields[];
extern const step briefing_steps[];

/* Makes what those steps wrote the session's own. */
void briefing_install(run *run);

/* The session's brief. It lasts as long as the run. */
const brief *briefing_brief(run *run);

/* False if the brief's model, or any that it may fall back on, is set not to call tools. */
bool briefing_has_tools(const run *run);

void briefing_clear(briefing *briefing);

/* The next turn starts a new session. */
void session_end(conversation *conversation);

/* The same when its turn has been ended from outside. No retry is left, and it is saved. */
void session_abandon(conversation *conversation);

#endif
