#include "base/plain_text.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "proto/prefix.h"

char *plain_lines(const char *text)
{
    const char *after_mark = after_prefix(text, "\ufeff");
    char *lines = ndfc_strdup(after_mark ? after_mark : text);
    char *end = lines;
    for (const char *at = lines; *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            *end++ = *at;
    *end = '\0';
    return lines;
}

char *plain_text(const char *text)
{
    char *lines = plain_lines(text);
    char *trimmed = ndfc_text_trim(lines);
    free(lines);
    return trimmed;
}
