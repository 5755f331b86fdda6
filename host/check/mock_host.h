/* A plugin's process with a mock of the host around it, in a folder of its own. Each function
 * runs the loop until it is done. Errors are sentences that follow the plugin's name. */
#ifndef HOST_CHECK_MOCK_HOST_H
#define HOST_CHECK_MOCK_HOST_H

#include "config/config.h"

typedef struct mock_host mock_host;

mock_host *mock_host_new(const config *config, ndfc_error *error);
void mock_host_free(mock_host *host);

/* The two steps of the handshake. What is odd in the plugin's settings is added to `warnings`. */
bool mock_host_hello(mock_host *host, const char *spec, ndfc_error *error);
bool mock_host_init(mock_host *host, ndfc_value *warnings, ndfc_error *error);

/* For a plugin with `dry_init`. A secret that is not set is given a placeholder, since a service
 * may have variables that this shell lacks. */
bool mock_host_init_dry(mock_host *host, ndfc_error *error);

/* The last one given; NULL before the first. */
const ndfc_value *mock_host_manifest(const mock_host *host);

/* After `init`: the note in its answer, or else why it ended, at a length that no error holds. */
const char *mock_host_remark(const mock_host *host);

bool mock_host_is_running(const mock_host *host);

/* False if no value came back in time. A process that is late is killed. */
bool mock_host_call(mock_host *host, const ndfc_value *frame, int64_t timeout_ms,
                    ndfc_value **reply, ndfc_error *error);

/* Asks the process to exit. False unless it does so in time, with status 0. */
bool mock_host_stop(mock_host *host, ndfc_error *error);

/* A text for each kind of request that the plugin made and a host would refuse. */
const ndfc_value *mock_host_bad_requests(const mock_host *host);

/* The params of `schedule` for the first jobs that the plugin has set, by key. */
const ndfc_value *mock_host_jobs(const mock_host *host);

#endif
