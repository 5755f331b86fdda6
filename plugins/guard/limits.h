/* The limits that conversations share, as requests to the host's `count`. Each request also holds
 * `refusal`, the reason to give if it is not allowed. `config` is the plugin's, and `params` are
 * the event's.
 *
 * The hourly limit counts answers, and at the gate it is not yet known whether there will be one.
 * A turn that is addressed to the bot takes its place there, so that no model call is made past
 * the limit. A group's small talk, most of which is refused further down, only looks whether a
 * place is left, and takes it with its first reply. */
#ifndef PLUGINS_GUARD_LIMITS_H
#define PLUGINS_GUARD_LIMITS_H

#include <ndfc/value.h>

bool limits_count_tokens(const ndfc_value *config);

/* At `preprocess`: what must be allowed, in order, for the turn to go on. */
ndfc_value *limits_at_gate(const ndfc_value *config, const ndfc_value *params);

/* At `preprocess`: the token under which the turn has yet to take its place, or NULL. */
ndfc_value *limits_owed(const ndfc_value *config, const ndfc_value *params);

/* At `review_reply`: what must be allowed for a turn that owes this token, or nothing. */
ndfc_value *limits_at_reply(const ndfc_value *config, const ndfc_value *owed);

/* After a model call: its tokens, added to each daily cap. */
ndfc_value *limits_spend(const ndfc_value *config, const ndfc_value *params);

#endif
