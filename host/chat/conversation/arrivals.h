/* The queue from intake to the turn: unread messages that no turn has collected yet.
 *
 * The store knows them as the unread beyond the session's `seen_seq`. In memory each also has the
 * steps of its intake, so that a message and its answer have one trace. */
#ifndef HOST_CHAT_CONVERSATION_ARRIVALS_H
#define HOST_CHAT_CONVERSATION_ARRIVALS_H

#include "chat/conversation/trace.h"

/* Start from {0}. */
typedef struct arrivals {
    struct arrival *list; /* oldest first */
    int64_t count;
    ndfc_value *notes; /* about messages that were ignored among them */
} arrivals;

/* `intake` is NULL for a message that was taken in before the conversation was loaded. */
void arrivals_add(arrivals *arrivals, int64_t seq, const trace *intake);
void arrivals_add_note_take(arrivals *arrivals, char *note);

/* Whether any message in the queue has yet to be collected by the turn under way. */
bool arrivals_are_waiting(const arrivals *arrivals);

/* Collects up to `limit` messages, none beyond the trace's horizon, and moves their intake steps to
 * that trace. Returns the last one's seq, or 0. They stay in the queue until arrivals_remove. */
int64_t arrivals_collect(arrivals *arrivals, int64_t limit, trace *trace);

void arrivals_remove(arrivals *arrivals, int64_t first_seq, int64_t last_seq);
void arrivals_clear(arrivals *arrivals);

#endif
