#include "proto/sse.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "proto/prefix.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void sse_feed(sse_reader *reader, const char *bytes, size_t size)
{
    reader->rest = bytes;
    reader->end = bytes + size;
}

/* A line ends at CR, LF or both, and a piece may end between the two. */
static bool cut_line(sse_reader *reader, sse_line *line)
{
    if (reader->rest < reader->end && reader->follows_cr) {
        reader->rest += *reader->rest == '\n';
        reader->follows_cr = false;
    }
    const char *start = reader->rest;
    const char *end = start;
    while (end < reader->end && *end != '\r' && *end != '\n')
        end++;
    bool is_whole = end < reader->end;
    if (end > start && (!is_whole || reader->partial.size))
        ndfc_buffer_add(&reader->partial, start, (size_t)(end - start));
    reader->rest = is_whole ? end + 1 : end;
    if (!is_whole)
        return false;
    reader->follows_cr = *end == '\r';
    line->start = reader->partial.size ? reader->partial.data : start;
    line->end = reader->partial.size ? line->start + reader->partial.size : end;
    reader->partial.size = 0;
    return true;
}

bool sse_next_line(sse_reader *reader, sse_line *line)
{
    if (!cut_line(reader, line))
        return false;
    if (!reader->has_begun && has_prefix(line->start, BYTE_ORDER_MARK))
        line->start += strlen(BYTE_ORDER_MARK);
    reader->has_begun = true;
    const char *colon = memchr(line->start, ':', (size_t)(line->end - line->start));
    line->value = colon ? colon + 1 : line->end;
    while (*line->value == ' ')
        line->value++;
    return true;
}

void sse_add_data(sse_reader *reader, const char *data, const char *end)
{
    while (end > data && end[-1] == ' ')
        end--;
    if (reader->data.size)
        ndfc_buffer_add_text(&reader->data, "\n");
    ndfc_buffer_add(&reader->data, data, (size_t)(end - data));
}

static void read_field(sse_reader *reader, const sse_line *line)
{
    if (has_prefix(line->start, "data:")) {
        sse_add_data(reader, line->value, line->end);
    } else if (has_prefix(line->start, "id:")) {
        free(reader->id);
        reader->id = ndfc_must(strndup(line->value, (size_t)(line->end - line->value)));
    } else if (has_prefix(line->start, "retry:") && isdigit((unsigned char)*line->value)) {
        reader->retry_ms = strtoll(line->value, NULL, 10);
    }
}

char *sse_next_event(sse_reader *reader)
{
    for (sse_line line; sse_next_line(reader, &line);) {
        if (line.start < line.end) {
            read_field(reader, &line);
            continue;
        }
        if (reader->id) {
            free(reader->last_id);
            reader->last_id = reader->id;
            reader->id = NULL;
        }
        if (reader->data.size)
            return ndfc_buffer_finish(&reader->data);
    }
    return NULL;
}

void sse_restart(sse_reader *reader)
{
    free(reader->id);
    free(reader->data.data);
    free(reader->partial.data);
    *reader = (sse_reader){.last_id = reader->last_id, .retry_ms = reader->retry_ms};
}

void sse_clear(sse_reader *reader)
{
    sse_restart(reader);
    free(reader->last_id);
    *reader = (sse_reader){0};
}
