/* Calls that a model has written as JSON, in any of the usual shapes. */
#ifndef HOST_SPEECH_CALL_JSON_H
#define HOST_SPEECH_CALL_JSON_H

#include "speech/speech.h"

enum {
    MAX_WRITTEN_CALLS = 64
};

/* Adds the call, or the list of calls, to `calls`. False if the JSON is neither. */
bool call_json_read(ndfc_value *calls, const ndfc_value *json, const speech_setting *setting);

/* `args` is a map or its JSON. Anything else gives a call without arguments. */
ndfc_value *call_new(const char *name, const ndfc_value *args);

#endif
