/* One recorded trace at a time, standing in for the model, the tools and the date. */
#ifndef HOST_REPLAY_RECORDING_H
#define HOST_REPLAY_RECORDING_H

#include "base/clock.h"
#include "llm/model.h"

typedef struct recording {
    model model;
    host_clock clock; /* shows the recorded time; its timers are the real clock's */
    host_clock *real;
    int64_t now_ms;

    ndfc_value *trace;
    ndfc_value *answers; /* of the model, and of counters: those not yet given */
    ndfc_value *readings;
    ndfc_value *missing; /* what was asked for and is not in it, in words */
} recording;

void recording_open(recording *recording, host_clock *real, int64_t now_ms);
void recording_close(recording *recording);

void recording_play(recording *recording, const ndfc_value *trace);
void recording_wind_to(recording *recording, double unix_seconds); /* never back */

/* The `tool` step of this call, or NULL. */
const ndfc_value *recording_tool_step(const recording *recording, const ndfc_value *call);

ndfc_value *recording_reading(recording *recording, const char *key); /* the next, or NULL */

#endif
