/* The segments of a message as the host's fields. */
#ifndef PLUGINS_ONEBOT_CONTENT_H
#define PLUGINS_ONEBOT_CONTENT_H

#include "plugins/onebot/reader.h"

/* A map with "text", and those of "images", "attachments", "mentions", "mentions_bot" and
 * "reply_to" that apply. `depth` is the number of forwards that the message lies within. */
ndfc_value *content_read(reader *reader, const ndfc_value *message, int depth);

#endif
