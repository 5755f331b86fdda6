/* The body of POST /api/messages, as the params of the host's `post`. */
#ifndef PLUGINS_WEB_POSTED_H
#define PLUGINS_WEB_POSTED_H

#include <ndfc/value.h>

/* Returns all the params but `stream_id`, or NULL for a body that this API must refuse although the
 * host would accept it. The types are left for the host to check. */
ndfc_value *posted_params(const ndfc_value *body, ndfc_error *error);

#endif
