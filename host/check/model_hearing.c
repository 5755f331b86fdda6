/* The check of a task that transcribes speech, which has a route of its own and holds no chat. */
#include "check/model_check.h"

#include <string.h>

/* One second of silence as a WAV file: PCM, one channel, 16,000 samples of 16 bits. */
static ndfc_value *silence(void)
{
    static const char header[] = "RIFF\x24\x7d\0\0WAVE"
                                 "fmt \x10\0\0\0\1\0\1\0\x80\x3e\0\0\0\x7d\0\0\2\0\x10\0"
                                 "data\0\x7d\0\0";
    char file[sizeof header - 1 + 0x7d00] = "";
    memcpy(file, header, sizeof header - 1);
    return NDFC_MAP({"data", ndfc_bytes(file, sizeof file)});
}

static const char *advice_for(const fault *fault)
{
    const char *usual = model_check_usual_advice(fault);
    if (usual)
        return usual;
    if (fault->status == 404)
        return "Check model, and that base_url ends in /v1. whisper-server needs --inference-path "
               "/v1/audio/transcriptions.";
    return "Set model to one that transcribes, and check extra_body.";
}

void model_check_hearing(model_check *check)
{
    if (!*check->task->base_url) {
        model_check_find(check, "endpoint", FINDING_FAILED, "Set base_url and model.",
                         "None is set, so voice messages are not transcribed.");
        return;
    }
    ndfc_value *audio = silence();
    probe_aim(check->probe, check->task);
    const probe_answer *answer = probe_transcribe(check->probe, audio);
    ndfc_value *status = probe_status(check->probe);
    if (answer->outcome == MODEL_ANSWERED)
        model_check_find(check, "speech", FINDING_OK, NULL,
                         "%s transcribes a second of silence, as WAV, in %.1f s. No other format "
                         "was tried.",
                         ndfc_get_text(status, "base_url"), answer->seconds);
    else
        model_check_find(check, answer->fault.blames_key ? "key" : "speech", FINDING_FAILED,
                         advice_for(&answer->fault), "It does not transcribe: %s",
                         answer->fault.reason.text);
    ndfc_free(status);
    ndfc_free(audio);
}
