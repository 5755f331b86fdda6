/* People's text as it stands in a chat line, where it must not pass for the line's own form. */
#ifndef HOST_CHAT_PROMPT_ESCAPE_H
#define HOST_CHAT_PROMPT_ESCAPE_H

#include <ndfc/text.h>

/* Each place has the rules of those before it, but only IN_WORDS keeps line breaks. */
typedef enum line_place {
    IN_WORDS,  /* further lines are indented, and what looks like a label gets round brackets */
    IN_REMARK, /* a line break becomes a space */
    IN_QUOTE,  /* quotation marks are single, and the space after a colon is a no-break one */
    IN_HEAD,   /* it holds no `(#`, and such a colon becomes a semicolon */
    IN_NAME,   /* where people have labels, an at sign is spelt out */
} line_place;

/* Adds the first `size` bytes of the text. */
void escape_add(ndfc_buffer *out, const char *text, size_t size, line_place place);

#endif
