/* Reads calls that a model has written as text. Every vendor spells them in its own way, but all
 * give the tool's name and then each parameter's name before its value, and we know those names. */
#ifndef HOST_SPEECH_CALL_READER_H
#define HOST_SPEECH_CALL_READER_H

#include "speech/speech.h"

/* Adds those that this text holds to `calls`, each as {name, args, error}. */
void call_reader_read(ndfc_value *calls, const char *text, const speech_setting *setting);

/* The name of the tool that the text starts with, or NULL. */
const char *call_reader_tool_at(const char *at, const speech_setting *setting);

/* The size of what leads from a tool's name to arguments that have no brackets, or 0. */
size_t call_reader_lead_size(const char *at);

/* The size from this opening bracket to the one that closes it, or to the end. */
size_t bracketed_size(const char *at);

#endif
