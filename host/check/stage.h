/* A plugin's process with stand-ins for the host around it, in a folder of its own. Each function
 * runs the loop until it is done. Errors are sentences that follow the plugin's name. */
#ifndef HOST_CHECK_STAGE_H
#define HOST_CHECK_STAGE_H

#include "config/config.h"

typedef struct stage stage;

stage *stage_new(const config *config, ndfc_error *error);
void stage_free(stage *stage);

/* The two steps of the handshake. What is odd in the plugin's settings is added to `warnings`. */
bool stage_hello(stage *stage, const char *spec, ndfc_error *error);
bool stage_init(stage *stage, ndfc_value *warnings, ndfc_error *error);

/* The last one given; NULL before the first. */
const ndfc_value *stage_manifest(const stage *stage);

bool stage_is_running(const stage *stage);

/* False if no value came back in time. A process that is late is killed. */
bool stage_call(stage *stage, const ndfc_value *frame, int64_t timeout_ms, ndfc_value **reply,
                ndfc_error *error);

/* Lets the process go. False unless it leaves in time, with status 0. */
bool stage_stop(stage *stage, ndfc_error *error);

/* A text for each kind of request that the plugin made and a host would refuse. */
const ndfc_value *stage_bad_requests(const stage *stage);

#endif
