/* Reading a small text file that someone has posted. */
#ifndef HOST_CHAT_INBOX_TEXT_FILE_H
#define HOST_CHAT_INBOX_TEXT_FILE_H

#include "chat/conversation/shared.h"

/* The text, without a byte order mark and with plain line ends. NULL if the file is large, gone or
 * not UTF-8. */
ndfc_value *text_file_read(const chat *chat, int64_t ref, ndfc_error *error);

#endif
