/* Filling in a prompt's template. */
#ifndef HOST_CHAT_PROMPT_TEMPLATE_H
#define HOST_CHAT_PROMPT_TEMPLATE_H

#include "chat/conversation/run.h"

/* The params of on_prompt_build, and the text that comes of them. */
ndfc_value *template_params_take(const run *run, const char *name, bool has_tools,
                                 ndfc_value *values);
char *template_render(const seam *seam, const ndfc_value *values);

/* The text with the phrase `note_mark` before each of its lines. A chat line starts with its time
 * and goes on indented, so nobody in the chat can write a line that starts with the mark. */
char *template_as_notes(const chat *chat, const char *text);

/* The text without the first occurrence of `piece`. */
char *template_without(const char *text, const char *piece);

#endif
