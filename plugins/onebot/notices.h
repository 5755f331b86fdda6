/* Notices and requests as the params of `notify`. */
#ifndef PLUGINS_ONEBOT_NOTICES_H
#define PLUGINS_ONEBOT_NOTICES_H

#include "plugins/onebot/reader.h"

/* NULL for an event that plugins are not told of, such as a poke by the bot itself. */
ndfc_value *notice_read(reader *reader, const ndfc_value *event, const char *id);

/* Adds the event to `data`. With `sender` 0 nobody is named. */
ndfc_value *notice_new_take(qq_chat chat, const char *kind, int64_t sender, const ndfc_value *event,
                            ndfc_value *data);

#endif
