/* The server's accounts, as a list of {platform, id, sn, is_online, was_online}. Each item serves
 * as an account for ids.h. */
#ifndef PLUGINS_SATORI_LOGINS_H
#define PLUGINS_SATORI_LOGINS_H

#include <ndfc/value.h>

enum {
    LOGINS_MAX = 1000, /* further ones are not listed, and cannot send */
};

/* Replaces the list with the `logins` of READY. */
void logins_reset(ndfc_value **logins, const ndfc_value *given);

/* Follows a login event. Any other event shows that its account is online. True for a change. */
bool logins_follow(ndfc_value **logins, const ndfc_value *event);

/* The account that an event came through, or NULL. */
ndfc_value *logins_account_of(const ndfc_value *event);

/* With NULL for `id`, the first on that platform that is online. */
const ndfc_value *logins_find(const ndfc_value *logins, const char *platform, const char *id);

/* The params of `report`, but for the name. */
ndfc_value *logins_report(const ndfc_value *logins);

#endif
