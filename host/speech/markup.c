#include "speech/markup.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

/* The size of the reasoning tag that starts here, or 0. A tag in backquotes is ordinary text. */
static size_t think_tag(const char *text, const char *at, bool *closes)
{
    static const char *const names[] = {"think>", "thinking>", "thought>"};
    *closes = at[1] == '/';
    const char *name = at + (*closes ? 2 : 1);
    for (size_t i = 0; i < NDFC_COUNT(names); i++) {
        size_t size = strlen(names[i]);
        if (strncasecmp(name, names[i], size) == 0)
            return at > text && at[-1] == '`' && name[size] == '`' ? 0 : (size_t)(name - at) + size;
    }
    return 0;
}

/* A chat template may have opened the tag itself, and a token limit may come before its end. */
char *speech_without_markup(const char *text)
{
    ndfc_buffer said = {0};
    const char *kept = text; /* NULL within reasoning */
    for (const char *at = strchr(text, '<'); at; at = strchr(at + 1, '<')) {
        bool closes = false;
        size_t size = think_tag(text, at, &closes);
        if (size && kept && !closes)
            ndfc_buffer_add(&said, kept, (size_t)(at - kept));
        if (size)
            kept = closes ? at + size : NULL;
    }
    ndfc_buffer_add_text(&said, kept ? kept : "");
    char *trimmed = ndfc_text_trim(said.data);
    free(said.data);
    return trimmed;
}
