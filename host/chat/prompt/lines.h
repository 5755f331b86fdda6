/* Messages as the model reads them: `[12:03] Ada (#m1): text`. Further lines of a text are
 * indented, so that nobody can write what looks like another's line. */
#ifndef HOST_CHAT_PROMPT_LINES_H
#define HOST_CHAT_PROMPT_LINES_H

#include <ndfc/text.h>

#include "chat/conversation/shared.h"

/* Its images are numbered from `first_image`. One from another day than `now_ms` shows its date. */
char *line_of(const chat *chat, const ndfc_value *message, int64_t first_image, int64_t now_ms);
ndfc_value *lines_of(const chat *chat, const ndfc_value *messages, int64_t now_ms);

char *line_placeholder(const chat *chat, int64_t image_number);
char *line_time(const char *format, int64_t time_ms);

#endif
