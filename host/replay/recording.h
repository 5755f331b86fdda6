/* Recorded traces, standing in for the model, the tools and the date. */
#ifndef HOST_REPLAY_RECORDING_H
#define HOST_REPLAY_RECORDING_H

#include "base/clock.h"
#include "llm/model.h"

/* One run's trace, with the model's answers and the counters' readings that are not yet given. */
typedef struct recorded_run {
    ndfc_value *trace;
    ndfc_value *answers;
    ndfc_value *readings;
} recorded_run;

typedef struct recording {
    model model;
    host_clock clock; /* shows the recorded time; its timers are the real clock's */
    host_clock *real;
    int64_t now_ms;

    recorded_run turn;
    recorded_run side; /* of another lane, which may run while the turn is held */
    recorded_run *current;
    ndfc_value *missing; /* what was asked for and is not in it, in words */
} recording;

void recording_open(recording *recording, host_clock *real, int64_t now_ms);
void recording_close(recording *recording);

void recording_load(recorded_run *run, const ndfc_value *trace);
void recording_play_side(recording *recording, const ndfc_value *trace);

/* Moves the clock forward to this time. An earlier time changes nothing. */
void recording_wind_to(recording *recording, double unix_seconds);

/* The `tool` step of this call, or NULL. */
const ndfc_value *recording_tool_step(const recording *recording, const ndfc_value *call);

ndfc_value *recording_reading(recording *recording, const char *key); /* the next, or NULL */

/* Replaces a list with one that lacks this item. */
void recording_remove(ndfc_value **list, const ndfc_value *item);

#endif
