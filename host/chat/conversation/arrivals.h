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

/* `intake` is NULL for one that an earlier host took in. */
void arrivals_add(arrivals *arrivals, int64_t seq, const trace *intake);
void arrivals_add_note_take(arrivals *arrivals, char *note);

/* Whether there is any that the turn under way has not collected. */
bool arrivals_are_waiting(const arrivals *arrivals);

/* Moves the steps of the next `limit`, up to the trace's horizon, to the start of that trace.
 * Returns the last one's seq, or 0. They stay in the queue until they are removed. */
int64_t arrivals_collect(arrivals *arrivals, int64_t limit, trace *trace);

void arrivals_remove(arrivals *arrivals, int64_t first_seq, int64_t last_seq);
void arrivals_clear(arrivals *arrivals);

#endif
