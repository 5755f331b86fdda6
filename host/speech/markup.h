/* Takes out what no reader of a model's text wants, be it a person or a plugin: reasoning and the
 * chat template's tokens. Calls that are written as text stay. */
#ifndef HOST_SPEECH_MARKUP_H
#define HOST_SPEECH_MARKUP_H

/* The result is trimmed. free() it. */
char *speech_without_markup(const char *text);

#endif
