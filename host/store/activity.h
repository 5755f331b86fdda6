/* How many turns ended in each way, and their tokens, summed by local hour. A local day is made of
 * whole such hours, also where the zone is 30 or 45 minutes off those of UTC. */
#ifndef HOST_STORE_ACTIVITY_H
#define HOST_STORE_ACTIVITY_H

#include "store/store.h"

void store_add_activity(store *store, const char *outcome, int64_t tokens);

/* Listings, as in listings.h, of {time, day, outcome, turns, tokens, messages}, the oldest first.
 * The current hour or day is one of those asked for. Only the outcome "unanswered" has messages,
 * those that records.h lists now, and it has no turns. */
ndfc_value *store_activity_by_hour(store *store, int64_t hours);
ndfc_value *store_activity_by_day(store *store, int64_t days);

#endif
