/* Drives a plugin through the handshake and sample calls, and judges it by the host's own rules. */
#ifndef HOST_CHECK_CHECK_H
#define HOST_CHECK_CHECK_H

#include "config/config.h"

typedef enum check_result {
    CHECK_OK,
    CHECK_WARNING, /* the host would go on, but it is probably a mistake */
    CHECK_FAILED,
} check_result;

typedef void check_found(void *context, check_result result, const char *subject,
                         const char *detail);

/* Blocks until the plugin has ended. Returns its manifest, or NULL if it gave no valid one. */
ndfc_value *check_plugin(const char *spec, const config *config, check_found *found, void *context);

#endif
