/* The limits that conversations share, as requests to the host's `count`. Each request also holds
 * `refusal`, the reason to give if it is not allowed. `params` are the event's.
 *
 * The hourly limit counts answers, but at the gate it is not yet known whether there will be one. A
 * turn that is addressed to the bot is counted at the gate, so that no model call is made past the
 * limit. Most of a group's small talk is refused by later handlers. So at the gate it only checks
 * that the limit has room, and it is counted with its first reply. */
#ifndef PLUGINS_GUARD_LIMITS_H
#define PLUGINS_GUARD_LIMITS_H

#include "plugins/guard/budgets.h"

/* At `preprocess`: what must be allowed, in order, for the turn to go on. */
ndfc_value *limits_at_gate(guard_settings settings, const ndfc_value *params);

/* At `preprocess`: the token under which the turn is still to be counted, or NULL. */
ndfc_value *limits_uncounted(guard_settings settings, const ndfc_value *params);

/* At `review_reply`: the requests that count a turn under this token, if there are any. */
ndfc_value *limits_at_reply(guard_settings settings, const ndfc_value *params,
                            const ndfc_value *owed);

#endif
