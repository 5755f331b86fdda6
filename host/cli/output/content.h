/* What a message holds, in words. The words are not yet safe to print: pass them through
 * display.h. Every `char *` returned is yours to free(). */
#ifndef HOST_CLI_OUTPUT_CONTENT_H
#define HOST_CLI_OUTPUT_CONTENT_H

#include <ndfc/value.h>

/* Of a message or a reply: `(to Ada: "look") [image] [file notes.txt] its text`. */
char *content_words(const ndfc_value *message);

/* `[audio note.ogg: the start of its transcript]` */
char *content_attachment(const ndfc_value *attachment);

#endif
