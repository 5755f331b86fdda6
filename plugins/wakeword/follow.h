/* Chooses the persona that answers: the one just woken, or the one that answered last. */
#ifndef PLUGINS_WAKEWORD_FOLLOW_H
#define PLUGINS_WAKEWORD_FOLLOW_H

#include <ndfc/value.h>

typedef struct follow {
    const char *persona; /* its id, borrowed from the arguments; "" lets the host choose */
    const char *sender;  /* whom it is talking to */
    bool woken;          /* one of these messages woke it */
} follow;

/* `gate` is the params of `preprocess`, with `unreads` and `history`, or else with `latest`.
 * `state` is what follow_state last gave, or NULL.
 *
 * A comment thread stays with its persona for good. A chat does so until a pause of `minutes`, and
 * in a group only for the person it is talking to. A reply to a persona goes to that persona.
 * Neither holds for what came before the chat's persona was last chosen. */
follow follow_decide(const ndfc_value *personas, const ndfc_value *state, const ndfc_value *gate,
                     double minutes);

ndfc_value *follow_state(const follow *follow, double now);

#endif
