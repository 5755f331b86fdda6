/* Finding the parts of a line that lines.h has written, in a prompt that holds other lines too. */
#ifndef HOST_CHAT_PROMPT_LINE_PARTS_H
#define HOST_CHAT_PROMPT_LINE_PARTS_H

#include <ndfc/text.h>

/* Where each part starts; it ends at the next. All are NULL for what is no chat line. */
typedef struct line_parts {
    const char *name;  /* after the time */
    const char *label; /* `@3`, or nothing */
    const char *marks; /* ` (#id, …): `. The bot's own line has no name but `You: ` here. */
    const char *words;
} line_parts;

/* Copies the text's first line, with the indented lines that continue it, and moves `*text` past
 * the line break after them. */
char *line_next(const char **text);

/* The text must end where the line does. */
line_parts line_parse(const char *line);

/* The id in the head of such a line, or NULL. */
char *line_id(const char *line);

/* Adds the heads of the text's chat lines, each on a line, without the words that they quote. */
void line_add_heads(ndfc_buffer *heads, const char *text);

#endif
