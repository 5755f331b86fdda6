/* Text as editors save it. */
#ifndef HOST_BASE_PLAIN_TEXT_H
#define HOST_BASE_PLAIN_TEXT_H

/* The text with no byte order mark, no space at its ends, and LF for CRLF. free() it. */
char *plain_text(const char *text);

#endif
