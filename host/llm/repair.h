/* Rewrites a list of messages for a request that cannot be sent as it is. Each function takes items
 * as model_request has them and returns a new list of maps. Pure. */
#ifndef HOST_LLM_REPAIR_H
#define HOST_LLM_REPAIR_H

#include <ndfc/value.h>

/* Makes every call well formed and followed by one result. Drops results that have no call, and
 * empty messages. */
ndfc_value *repair_pairs(const ndfc_value *messages);

/* Turns the text that the bot sent into assistant text, and the results of other tools into user
 * text. */
ndfc_value *repair_without_tools(const ndfc_value *messages);

ndfc_value *repair_without_images(const ndfc_value *messages);
ndfc_value *repair_plain_ids(const ndfc_value *messages);

/* Rewrites each call id that an earlier call had, or that holds more than letters, digits, - and
 * _. Another model may have made the call. */
ndfc_value *repair_unique_ids(const ndfc_value *messages);

/* Joins adjacent messages that have the same role. */
ndfc_value *repair_alternating(const ndfc_value *messages);

#endif
