#include "chat/prompt/line_parts.h"

#include <stdbool.h>
#include <string.h>

#include "speech/labels.h"

const char *line_end(const char *text)
{
    const char *end = strchrnul(text, '\n');
    while (*end && end[1] == ' ')
        end = strchrnul(end + 1, '\n');
    return end;
}

line_parts line_parse(const char *line)
{
    bool has_time = *line == '[' && strcspn(line, "0123456789") < strcspn(line, "]");
    const char *name = has_time ? strstr(line, "] ") : NULL;
    if (!name)
        return (line_parts){0};
    name += strlen("] ");
    size_t label = label_size(name, NULL);
    name += label + (label && name[label] == ' ');
    const char *words = strstr(name, ": ");
    const char *end = strchr(name, '\0');
    if (!words && end[-1] != ':')
        return (line_parts){0};
    words = words ? words + strlen(": ") : end;
    const char *marks = memmem(name, (size_t)(words - name), " (#", strlen(" (#"));
    return (line_parts){name, marks ? marks : name, words};
}
