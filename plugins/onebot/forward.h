/* A forwarded conversation as an attachment, whose text has a line for each message: the author, a
 * colon and the words. What is too long or nested too deeply is cut, with an ellipsis. */
#ifndef PLUGINS_ONEBOT_FORWARD_H
#define PLUGINS_ONEBOT_FORWARD_H

#include "plugins/onebot/reader.h"

/* `data` is that of a `forward` segment, and `depth` is as in content.h. */
ndfc_value *forward_read(reader *reader, const ndfc_value *data, int depth);

#endif
