/* One hit of a search as the model reads it. Every `char *` returned is yours to free(). */
#ifndef PLUGINS_MEMORY_LINE_H
#define PLUGINS_MEMORY_LINE_H

#include <ndfc/text.h>

/* On one line, with single spaces. */
char *line_flatten(const char *text);

/* What a message says, with what is known of its pictures and attachments, on one line. If that is
 * long, it is the stretch that has most of the query's words. */
char *line_words(const ndfc_value *message, const char *query);

/* The sender's name, which stands before a colon. A name that holds a colon itself, or equals the
 * bot's word `you`, is put in quotation marks. */
char *line_speaker(const ndfc_value *message, const char *you);

/* A document's part keeps its lines, and the further ones are indented. */
char *line_indent(const char *text);

#endif
