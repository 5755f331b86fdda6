/* What a OneBot event means to the host. */
#ifndef PLUGINS_ONEBOT_INCOMING_H
#define PLUGINS_ONEBOT_INCOMING_H

#include "plugins/onebot/reader.h"

/* `method` is NULL for an event that is of no use. `params` is yours to free. */
typedef struct incoming {
    const char *method; /* "post", "recall" or "notify" */
    ndfc_value *params;
} incoming;

/* An event that is no message needs an `id`, since OneBot gives it none. */
incoming incoming_read(reader *reader, const ndfc_value *event, const char *id);

bool incoming_is_message(const ndfc_value *event);
bool incoming_is_upload(const ndfc_value *event); /* a notice of a file, which becomes a post */

#endif
