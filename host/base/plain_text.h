/* Text as editors save it. */
#ifndef HOST_BASE_PLAIN_TEXT_H
#define HOST_BASE_PLAIN_TEXT_H

/* The text with no byte order mark, and LF for CRLF. The second also has no space at its ends.
 * free() either. */
char *plain_lines(const char *text);
char *plain_text(const char *text);

#endif
