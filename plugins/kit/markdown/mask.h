/* Decides which marks in a chat message are Markdown.
 *
 * CommonMark reads `2*3*4`, `__init__.py` and `>_<` as markup, and `**注意：**这里` as none. So the
 * parser is given a mask in place of the text: ASCII of the same length, in which a mark that is
 * only part of the chat has become a letter. What the parser finds at an offset of the mask is then
 * read from the text at that offset, so no byte is ever decoded or changed. */
#ifndef PLUGINS_KIT_MARKDOWN_MASK_H
#define PLUGINS_KIT_MARKDOWN_MASK_H

#include <stdbool.h>

char *markdown_mask(const char *text); /* free() the result */

/* Whether `text` starts with an address that may be linked to. */
bool markdown_is_address(const char *text);

#endif
