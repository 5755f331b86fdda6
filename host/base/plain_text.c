#include "base/plain_text.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

char *plain_lines(const char *text)
{
    static const char mark[] = "\ufeff";
    char *lines = ndfc_strdup(strncmp(text, mark, strlen(mark)) ? text : text + strlen(mark));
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
