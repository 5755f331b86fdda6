/* Transcription, as OpenAI's /audio/transcriptions has it. Pure. */
#ifndef HOST_LLM_AUDIO_H
#define HOST_LLM_AUDIO_H

#include <ndfc/value.h>

char *audio_url(const char *base_url);

/* The fields of the request. `audio` is as in model_request, and `body` holds the task's own. */
ndfc_value *audio_form(const ndfc_value *audio, const char *model, const ndfc_value *body);

#endif
