/* Timers: the jobs that plugins set with `schedule`. */
#ifndef HOST_STORE_TIMERS_H
#define HOST_STORE_TIMERS_H

#include "store/store.h"

/* Deletes a person's timers, and returns how many. One that has no stream has no platform either,
 * so it goes with anybody who has that id. */
int64_t store_erase_timers(store *store, const char *platform, const char *sender);

#endif
