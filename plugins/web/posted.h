/* The body of POST /api/messages, as the params of the host's `post`. */
#ifndef PLUGINS_WEB_POSTED_H
#define PLUGINS_WEB_POSTED_H

#include <ndfc/value.h>

/* Lacks only `stream_id`. NULL for what the host itself would accept but this API must not. The
 * host checks the types. */
ndfc_value *posted_params(const ndfc_value *body, ndfc_error *error);

#endif
