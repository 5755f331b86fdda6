/* Which persona answers: the one just woken, or the one that the talk is still with. */
#ifndef PLUGINS_WAKEWORD_FOLLOW_H
#define PLUGINS_WAKEWORD_FOLLOW_H

#include <ndfc/value.h>

typedef struct follow {
    const char *persona; /* its id, lent by the arguments; "" leaves the choice to the host */
    const char *sender;  /* whom it is talking to */
    bool woken;          /* by one of these messages */
} follow;

/* `gate` is the params of `preprocess`, and `state` what follow_state last gave, or NULL. A comment
 * thread stays with its persona for good. A chat does so until a pause of `minutes`, and in a
 * group only for the person it is talking to. A reply to a persona goes to that persona. */
follow follow_decide(const ndfc_value *personas, const ndfc_value *state, const ndfc_value *gate,
                     double minutes);

ndfc_value *follow_state(const follow *follow, double now);

#endif
