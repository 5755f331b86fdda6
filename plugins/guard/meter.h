/* Sends the requests of limits.h to the host. */
#ifndef PLUGINS_GUARD_METER_H
#define PLUGINS_GUARD_METER_H

#include <ndfc.h>

/* Answers the call. `refusal` is NULL if every request was allowed. */
typedef ndfc_answer meter_done(ndfc_call *call, const char *refusal);

/* Asks one after another, up to the first that is not allowed. If the host cannot count, the call
 * fails, and the host's policy for a failed handler decides. */
ndfc_answer meter_ask_take(ndfc_call *call, ndfc_value *requests, meter_done *done);

#endif
