/* Finding the parts of a line that lines.h has written, in a prompt that holds other lines too. */
#ifndef HOST_CHAT_PROMPT_LINE_PARTS_H
#define HOST_CHAT_PROMPT_LINE_PARTS_H

/* Where each part starts; it ends at the next. All are NULL for what is no chat line. */
typedef struct line_parts {
    const char *name;  /* after the time and the label */
    const char *marks; /* ` (#id, …): `. The bot's own line has no name but `You: ` here. */
    const char *words;
} line_parts;

/* The end of the text's first line, to which the indented lines that follow it belong. */
const char *line_end(const char *text);

/* The text must end where the line does. */
line_parts line_parse(const char *line);

#endif
