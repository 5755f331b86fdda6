/* The attachments that a turn's tools have made, until the model passes them on.
 *
 * Small models seldom call send_text, so what is `offered` goes with the next reply unasked. What
 * the model passes over is `spare`: it goes only if the model names it later in the turn. */
#ifndef HOST_CHAT_TOOLS_MADE_H
#define HOST_CHAT_TOOLS_MADE_H

#include "chat/conversation/run.h"

typedef struct made {
    ndfc_value *offered; /* never more than one reply can carry */
    ndfc_value *spare;
    ndfc_value *chosen; /* for the reply that is under review */
} made;

/* Offers these, each under a name of its own. Returns what the model is told of them. */
char *made_offer(run *run, const ndfc_value *attachments);

bool made_is_offered(const run *run);
bool made_has_any(const run *run);

/* Lends those that go with a reply. `choice` is the argument of send_text, or NULL. */
const ndfc_value *made_choose(run *run, const ndfc_value *choice);

/* After that reply's review. What was chosen is used up, unless the model is to try again. */
void made_settle(run *run);

/* At the end of the turn: traces what was not sent. */
void made_trace_unsent(run *run);

#endif
