#include "llm/audio.h"

#include <ctype.h>
#include <string.h>

#include <ndfc/media.h>

#include "llm/apis/api.h"

enum {
    MAX_EXTENSION_SIZE = 5
};

char *audio_url(const char *base_url)
{
    static const api transcriptions = {.version = "", .route = "/audio/transcriptions"};
    return api_url(&transcriptions, base_url);
}

/* Providers go by the extension, and platforms often give a wrong one or none. The rest of the name
 * is the sender's, and is not passed on. */
static ndfc_value *file_name(const ndfc_value *audio)
{
    const ndfc_value *data = ndfc_get(audio, "data");
    const char *ending = ndfc_media_of(ndfc_as_bytes(data), ndfc_size(data)).ending;
    if (*ending)
        return ndfc_textf("voice%s", ending);
    const char *dot = strrchr(ndfc_get_text(audio, "name"), '.');
    char given[MAX_EXTENSION_SIZE + 1] = "";
    for (size_t i = 0; dot && i < MAX_EXTENSION_SIZE && isalnum((unsigned char)dot[i + 1]); i++)
        given[i] = (char)tolower(dot[i + 1]);
    return ndfc_textf("voice.%s", *given ? given : "bin");
}

ndfc_value *audio_form(const ndfc_value *audio, const char *model, const ndfc_value *body)
{
    ndfc_value *form = NDFC_MAP({"response_format", ndfc_text("json")});
    ndfc_set_all(form, body);
    ndfc_unset(form, "max_tokens");
    ndfc_unset(form, "stream");
    ndfc_set_take(form, "model", ndfc_text(model));
    ndfc_set_take(
        form, "file",
        NDFC_MAP({"name", file_name(audio)}, {"data", ndfc_share(ndfc_get(audio, "data"))}));
    return form;
}
