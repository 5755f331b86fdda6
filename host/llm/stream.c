#include "llm/stream.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "llm/apis/api.h"
#include "llm/fault.h"
#include "proto/prefix.h"
#include "proto/sse.h"

#define DONE "[DONE]"

typedef struct reader {
    ndfc_value *events;
    sse_reader lines;
    bool is_stream;
    bool is_bare;     /* the event being read came with no "data:" */
    bool names_error; /* the event being read is called "error" */
    ndfc_value *error;
} reader;

bool stream_is_done(const ndfc_value *event)
{
    return strcmp(ndfc_as_text(event), DONE) == 0;
}

static ndfc_value *error_saying(const char *message)
{
    return NDFC_MAP({"error", ndfc_text(message)});
}

static bool is_error(const ndfc_value *event)
{
    return fault_is_in(event) || ndfc_is(event, "type", "error") ||
           ndfc_is(event, "object", "error") || fault_is_in(ndfc_at(ndfc_get(event, "choices"), 0));
}

/* Data with nothing of JSON in it only keeps the connection alive. */
static void end_event(reader *reader)
{
    char *data = ndfc_buffer_finish(&reader->lines.data);
    ndfc_value *event = has_prefix(data, DONE) ? ndfc_text(DONE) : ndfc_json(data);
    if (*data && (reader->names_error || is_error(event)))
        ndfc_replace_take(&reader->error,
                          event ? NDFC_MAP({"error", ndfc_share(event)}) : error_saying(data));
    else if (event)
        ndfc_push(reader->events, event);
    else if (strpbrk(data, "{}\"") && reader->is_stream && !reader->error)
        reader->error = error_saying("the event stream holds an event that is not JSON");
    reader->names_error = reader->is_bare = false;
    ndfc_free(event);
    free(data);
}

/* Some relays leave out the blank line between events. In one JSON value, no { or [ follows a }. */
static void end_if_whole(reader *reader, const char *next)
{
    const ndfc_buffer *earlier = &reader->lines.data;
    if (earlier->size && earlier->data[earlier->size - 1] == '}' && (*next == '{' || *next == '['))
        end_event(reader);
}

/* Relays put plain JSON among events: an error after the stream has begun, or the whole answer,
 * with comments before it or [DONE] on its last line. */
static void add_bare(reader *reader, const char *line, const char *end)
{
    const char *done = memrchr(line, '}', (size_t)(end - line));
    end_if_whole(reader, line);
    sse_add_data(&reader->lines, line, done && has_prefix(done + 1, "data:") ? done + 1 : end);
    reader->is_bare = true;
}

static void read_line(reader *reader, const char *line, const char *value, const char *end)
{
    bool is_error_line = has_prefix(line, "error:"); /* as older llama-servers write */
    if (line == end) {
        end_event(reader);
    } else if (has_prefix(line, "data:") || is_error_line) {
        end_if_whole(reader, value);
        sse_add_data(&reader->lines, value, end);
        reader->names_error = reader->names_error || is_error_line;
        reader->is_stream = true;
    } else if (has_prefix(line, "event:")) {
        end_if_whole(reader, "{");
        reader->names_error = has_prefix(value, "error");
    } else if (*line == '{' || (reader->is_bare && *line != ':')) {
        add_bare(reader, line, end);
    }
}

static void read_lines(reader *reader, const char *text)
{
    sse_feed(&reader->lines, text, strlen(text));
    for (sse_line line; !reader->error && sse_next_line(&reader->lines, &line);)
        read_line(reader, line.start, line.value, line.end);
}

ndfc_value *stream_read(const char *text)
{
    reader reader = {.events = ndfc_list()};
    read_lines(&reader, text);
    read_lines(&reader, "\n"); /* The last line may lack its break. */
    if (!reader.error)
        end_event(&reader);
    ndfc_value *body = api_join(reader.events);
    if (reader.error) { /* What was used before it is paid for. */
        ndfc_replace_take(&body, api_completion(body));
        ndfc_set(reader.error, "usage", ndfc_get(body, "usage"));
        ndfc_replace_take(&body, reader.error);
    } else if (!body && reader.is_stream) {
        body = error_saying("the event stream holds no whole answer");
    }
    sse_clear(&reader.lines);
    ndfc_free(reader.events);
    return body;
}
