#include "plugins/kit/lines.h"

#include <stdlib.h>
#include <string.h>

void kit_lines_clear(kit_lines *lines)
{
    free(lines->partial.data);
    *lines = (kit_lines){.limit = lines->limit};
}

static bool finish_line(kit_lines *lines, kit_line_reader *read, void *context)
{
    size_t size = lines->partial.size;
    char *line = ndfc_buffer_finish(&lines->partial);
    if (size > 0 && line[size - 1] == '\r')
        line[--size] = '\0';
    bool wants_more = read(context, line, size);
    free(line);
    return wants_more;
}

void kit_lines_add(kit_lines *lines, const char *data, size_t size, kit_line_reader *read,
                   void *context)
{
    bool wants_more = true;
    while (size > 0 && wants_more) {
        const char *end = memchr(data, '\n', size);
        size_t part = end ? (size_t)(end - data) : size;
        if (lines->is_skipping) {
            lines->is_skipping = !end;
        } else if (lines->partial.size + part > lines->limit) {
            kit_lines_clear(lines);
            lines->is_skipping = !end;
            wants_more = read(context, NULL, 0);
        } else {
            ndfc_buffer_add(&lines->partial, data, part);
            wants_more = !end || finish_line(lines, read, context);
        }
        size_t used = end ? part + 1 : part;
        data += used;
        size -= used;
    }
}
