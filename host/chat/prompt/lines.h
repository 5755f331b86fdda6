/* Messages as the model reads them:
 *
 *     [12:03] Ada@1 (#m2, replies to #m1, quoting Bo@2 "words"): ask [@3] Cy [picture 1] (a cat)
 *
 * The first colon before a space ends the head, and further lines of a text are indented. escape.h
 * sees to it that nobody can write what looks like a part of the head, or like another's line. */
#ifndef HOST_CHAT_PROMPT_LINES_H
#define HOST_CHAT_PROMPT_LINES_H

#include <ndfc/text.h>

#include "chat/conversation/shared.h"

/* Its images are numbered from `first_image`. One from another day than `now_ms` shows its date.
 * lines_of is for history, which shows less of quotes and attachments. */
char *line_of(const conversation *conversation, const ndfc_value *message, int64_t first_image,
              int64_t now_ms);
ndfc_value *lines_of(const conversation *conversation, const ndfc_value *messages, int64_t now_ms);

char *line_placeholder(const chat *chat, int64_t image_number);
char *line_time(const char *format, int64_t time_ms);

#endif
