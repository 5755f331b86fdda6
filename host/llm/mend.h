/* Rewrites of a list of messages, for the requests that cannot go out as they are. Each takes
 * items as model_request has them and gives a new list of maps. Pure. */
#ifndef HOST_LLM_MEND_H
#define HOST_LLM_MEND_H

#include <ndfc/value.h>

/* Every call is well formed and followed by one result. Results of no call and empty messages go.
 */
ndfc_value *mend_pairs(const ndfc_value *messages);

/* What was sent becomes the assistant's text, and what other tools gave becomes the user's. */
ndfc_value *mend_without_tools(const ndfc_value *messages);

ndfc_value *mend_without_images(const ndfc_value *messages);
ndfc_value *mend_plain_ids(const ndfc_value *messages);

/* Joins neighbours of one role. */
ndfc_value *mend_alternating(const ndfc_value *messages);

#endif
