/* A reply as a OneBot action, and what the answer to that action proves. */
#ifndef PLUGINS_ONEBOT_OUTGOING_H
#define PLUGINS_ONEBOT_OUTGOING_H

#include "plugins/onebot/chat.h"

/* Always an array of segments, so that nothing in `text` can become a CQ code. `deliver` holds the
 * params of that event; only the first piece of a reply quotes and mentions. */
ndfc_value *outgoing_action(qq_chat chat, const ndfc_value *deliver, const char *text,
                            bool is_first);

typedef enum outgoing_status {
    OUTGOING_SENT,
    OUTGOING_REJECTED, /* refused before anything was tried */
    OUTGOING_UNKNOWN,
} outgoing_status;

outgoing_status outgoing_status_of(const ndfc_value *answer);
char *outgoing_error(const ndfc_value *answer); /* for the operator; free() it */

#endif
