/* The messages that the gate is shown, in the order in which they were written. */
#ifndef PLUGINS_WORDS_TIMELINE_H
#define PLUGINS_WORDS_TIMELINE_H

#include <ndfc/value.h>

/* `gate` is the params of `preprocess`. Refused messages stay unread while the bot's own become
 * history, so the two lists are merged by time. The fresh ones come last whatever their time, since
 * the platform's clock stamps them and the host's stamps the bot's. */
ndfc_value *timeline_of(const ndfc_value *gate);

#endif
