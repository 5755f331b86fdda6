#include "chat/outbox/file_name.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/media.h>
#include <ndfc/text.h>

#include "base/secret.h"

enum {
    MAX_STEM_SIZE = 120,
    MAX_ENDING_SIZE = 8,
};

static char *last_component(const char *given)
{
    char *path = secret_redact(given);
    const char *start = path;
    for (char *next = path; *next; next++) {
        if (*next == '/' || *next == '\\')
            start = next + 1;
        else if ((unsigned char)*next < ' ' || strchr("\x7f:*?\"<>|", *next))
            *next = '_';
    }
    char *name = ndfc_text_trim(start);
    free(path);
    return name;
}

static char *shortened(const char *name)
{
    const char *ending = strrchr(name, '.');
    if (!ending || strlen(ending) > MAX_ENDING_SIZE)
        ending = name + strlen(name);
    size_t stem = (size_t)(ending - name);
    stem = ndfc_text_fit(name, stem < MAX_STEM_SIZE ? stem : MAX_STEM_SIZE);
    return ndfc_format("%.*s%s", (int)stem, name, ending);
}

char *file_name_for(const char *given, const char *kind, const file_head *head)
{
    char *name = last_component(given);
    bool is_blank = !name[strspn(name, ". ")];
    char *fit =
        is_blank ? ndfc_format("%s%s", kind, ndfc_media_of(head->bytes, sizeof head->bytes).ending)
                 : shortened(name);
    free(name);
    return fit;
}
