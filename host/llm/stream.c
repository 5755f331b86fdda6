#include "llm/stream.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "llm/apis/api.h"

#define DONE "[DONE]"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct reader {
    ndfc_value *events;
    ndfc_buffer data; /* of the event being read */
    bool is_stream;
    bool names_error; /* the event being read is called "error" */
    ndfc_value *error;
} reader;

bool stream_is_done(const ndfc_value *event)
{
    return strcmp(ndfc_as_text(event), DONE) == 0;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static ndfc_value *error_saying(const char *message)
{
    return NDFC_MAP({"error", ndfc_text(message)});
}

static bool is_error(const ndfc_value *event)
{
    const ndfc_value *error = ndfc_get(event, "error");
    return ndfc_count(error) || ndfc_size(error) || ndfc_is(event, "type", "error") ||
           ndfc_is(event, "object", "error") ||
           ndfc_count(ndfc_get(ndfc_at(ndfc_get(event, "choices"), 0), "error")) ||
           ndfc_get_int(ndfc_get(event, "base_resp"), "status_code");
}

/* Data with nothing of JSON in it only keeps the connection alive. */
static void end_event(reader *reader)
{
    char *data = ndfc_buffer_finish(&reader->data);
    ndfc_value *event = starts_with(data, DONE) ? ndfc_text(DONE) : ndfc_json(data);
    if (*data && (reader->names_error || is_error(event)))
        reader->error = event ? NDFC_MAP({"error", ndfc_share(event)}) : error_saying(data);
    else if (event)
        ndfc_push(reader->events, event);
    else if (strpbrk(data, "{}\""))
        reader->error = error_saying("the event stream holds an event that is not JSON");
    reader->names_error = false;
    ndfc_free(event);
    free(data);
}

static void add_data(reader *reader, const char *data, size_t size)
{
    /* Some relays leave out the blank line between events. No JSON goes on like this. */
    const ndfc_buffer *earlier = &reader->data;
    if (earlier->size && earlier->data[earlier->size - 1] == '}' && size && strchr("{[", *data))
        end_event(reader);
    if (reader->data.size)
        ndfc_buffer_add_text(&reader->data, "\n");
    ndfc_buffer_add(&reader->data, data, size);
    reader->is_stream = true;
}

static void read_line(reader *reader, const char *line, const char *end)
{
    const char *colon = memchr(line, ':', (size_t)(end - line));
    const char *value = colon ? colon + (colon[1] == ' ' ? 2 : 1) : end;
    if (line == end)
        end_event(reader);
    else if (starts_with(line, "data:"))
        add_data(reader, value, (size_t)(end - value));
    else if (starts_with(line, "event:"))
        reader->names_error = starts_with(value, "error");
}

ndfc_value *stream_read(const char *text)
{
    reader reader = {.events = ndfc_list()};
    const char *line = text + (starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    while (*line && !reader.error) {
        const char *end = line;
        while (*end && *end != '\r' && *end != '\n')
            end++;
        read_line(&reader, line, end);
        line = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
    }
    if (!reader.error)
        end_event(&reader);
    ndfc_value *body = reader.error ? reader.error : api_join(reader.events);
    if (!body && reader.is_stream)
        body = error_saying("the event stream holds no whole answer");
    free(reader.data.data);
    ndfc_free(reader.events);
    return body;
}
