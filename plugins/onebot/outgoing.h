/* A reply or a plugin's call as OneBot actions, and what the answer to an action proves. */
#ifndef PLUGINS_ONEBOT_OUTGOING_H
#define PLUGINS_ONEBOT_OUTGOING_H

#include "plugins/onebot/chat.h"

/* One piece for each message: the texts, then what `attachments` holds. Pictures join the last text
 * as far as they fit, as {"text", "images"}. A sound or a file goes alone, as the attachment. */
ndfc_value *outgoing_pieces_take(ndfc_value *texts, const ndfc_value *attachments);

/* A message is always an array of segments, so that nothing in a text can become a CQ code.
 * `quoted` and `mentioned` are ids, or 0. */
ndfc_value *outgoing_action(qq_chat chat, const ndfc_value *piece, int64_t quoted,
                            int64_t mentioned);

bool outgoing_can_quote(const ndfc_value *piece);

/* For `call_platform`: ids become numbers, and the chat's own is added where it is absent. */
ndfc_value *outgoing_call(qq_chat chat, const char *action, const ndfc_value *params);

typedef enum outgoing_status {
    OUTGOING_SENT,
    OUTGOING_REJECTED, /* refused before anything was tried */
    OUTGOING_UNKNOWN,
} outgoing_status;

outgoing_status outgoing_status_of(const ndfc_value *answer);
char *outgoing_error(const ndfc_value *answer); /* for the operator; free() it */

#endif
