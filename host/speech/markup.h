/* Takes out what no reader of a model's text wants: reasoning and the chat template's tokens. Pure.
 */
#ifndef HOST_SPEECH_MARKUP_H
#define HOST_SPEECH_MARKUP_H

/* The result is trimmed. free() it. */
char *speech_without_markup(const char *text);

#endif
