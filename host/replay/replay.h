/* Runs a recorded conversation again in a scratch database, with the recorded model answers, tool
 * results, dice and times, and lists what comes out differently. It sends nothing, runs no tool
 * and asks no model. */
#ifndef HOST_REPLAY_REPLAY_H
#define HOST_REPLAY_REPLAY_H

#include "config/config.h"

typedef struct replay_plan {
    const char *database; /* only read */
    const char *stream;
    const config *config;
    const ndfc_value *specs; /* plugins to run beside those of the config; or NULL */
    bool no_default_plugins;
} replay_plan;

/* {stream_id, turns, differences, notes}, or NULL. compare.h has the form of a difference. */
ndfc_value *replay_run(const replay_plan *plan, ndfc_error *error);

#endif
