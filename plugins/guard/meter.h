/* Sends the requests of limits.h and budgets.h to the host, and shows the watch each total. */
#ifndef PLUGINS_GUARD_METER_H
#define PLUGINS_GUARD_METER_H

#include "plugins/guard/watch.h"

/* Answers the call. `refused` is the request that was not allowed, or NULL. */
typedef ndfc_answer meter_done(ndfc_call *call, const ndfc_value *refused);

/* Asks one after another, up to the first that is not allowed. If the host cannot count, the call
 * fails, and the host's policy for a failed handler decides. */
ndfc_answer meter_ask_take(ndfc_call *call, watch *watch, ndfc_value *requests, meter_done *done);

#endif
