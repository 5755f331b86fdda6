#include "chat/prompt/line_parts.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "proto/prefix.h"
#include "speech/labels.h"

char *line_next(const char **text)
{
    const char *start = *text;
    const char *end = strchrnul(start, '\n');
    while (*end && end[1] == ' ')
        end = strchrnul(end + 1, '\n');
    *text = end + (*end != '\0');
    return ndfc_format("%.*s", (int)(end - start), start);
}

line_parts line_parse(const char *line)
{
    bool has_time = *line == '[' && strcspn(line, "0123456789") < strcspn(line, "]");
    const char *name = has_time ? strstr(line, "] ") : NULL;
    if (!name)
        return (line_parts){0};
    name += strlen("] ");
    const char *words = strstr(name, ": ");
    const char *end = strchr(name, '\0');
    if (!words && end[-1] != ':')
        return (line_parts){0};
    words = words ? words + strlen(": ") : end;
    const char *marks = memmem(name, (size_t)(words - name), " (#", strlen(" (#"));
    marks = marks ? marks : name;
    return (line_parts){name, label_before(name, marks, NULL), marks, words};
}

char *line_id(const char *line)
{
    static const char opener[] = " (#";
    line_parts parts = line_parse(line);
    if (!parts.marks || !has_prefix(parts.marks, opener))
        return NULL;
    const char *id = parts.marks + strlen(opener);
    size_t size = (size_t)(parts.words - id);
    const char *end = memmem(id, size, ", ", strlen(", "));
    end = end ? end : memrchr(id, ')', size);
    return end ? ndfc_format("%.*s", (int)(end - id), id) : NULL;
}

void line_add_heads(ndfc_buffer *heads, const char *text)
{
    while (*text) {
        char *line = line_next(&text);
        line[strcspn(line, "\n")] = '\0';
        line_parts parts = line_parse(line);
        if (parts.words) {
            const char *quote = memchr(parts.name, '"', (size_t)(parts.words - parts.name));
            int size = (int)((quote ? quote : parts.words) - parts.name);
            ndfc_buffer_printf(heads, "%.*s\n", size, parts.name);
        }
        free(line);
    }
}
