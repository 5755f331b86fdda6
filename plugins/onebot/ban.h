/* Whether the bot may speak in one group. QQ has two bans, which come and go independently: the
 * bot's own, for a time, and the whole group's, which spares admins. The host knows one mute. */
#ifndef PLUGINS_ONEBOT_BAN_H
#define PLUGINS_ONEBOT_BAN_H

#include "plugins/onebot/chat.h"

/* Times are Unix seconds, and 0 where there is no such ban. */
typedef struct ban {
    int64_t own_until;
    int64_t group_since;
    bool is_admin;
} ban;

bool ban_is_changed_by(const ndfc_value *event, int64_t account);
bool ban_needs_role(const ndfc_value *event); /* true for a ban of the whole group */

/* A group's ban has no set end, and its lifting goes unreported while the client is away. It is
 * over if this message, which is clearly later, comes from an ordinary member. */
bool ban_is_disproved_by(ban state, const ndfc_value *message);

/* Applies an event that changes the state. `member` is the client's record of the bot in that
 * group, or NULL. Returns the params of a `notify`, or NULL for none. */
ndfc_value *ban_apply(ban *state, qq_chat chat, const ndfc_value *event, const ndfc_value *member,
                      int64_t now);

#endif
