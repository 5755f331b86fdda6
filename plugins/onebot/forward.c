#include "plugins/onebot/forward.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/onebot/content.h"

/* The last two are for all the forwards of one event together. */
enum {
    MAX_DEPTH = 3, /* frame.c cuts off whatever is nested deeper */
    MAX_MESSAGES = 100,
    MAX_BYTES = 8000,
};

static bool is_list(const ndfc_value *value)
{
    return ndfc_type_of(value) == NDFC_TYPE_LIST;
}

/* NapCat gives message events, maybe within the segment. The standard gives `node` segments. */
static const ndfc_value *messages_of(reader *reader, const ndfc_value *data)
{
    if (is_list(ndfc_get(data, "content")))
        return ndfc_get(data, "content");
    if (!ndfc_get(data, "id"))
        return NULL;
    const ndfc_value *id = ndfc_get(data, "id");
    const ndfc_value *answer = reader_look_up_take(
        reader, "get_forward_msg",
        NDFC_MAP({"id", ndfc_size(id) ? ndfc_share(id) : qq_id_text(qq_number(id))}));
    return ndfc_get(answer, ndfc_has(answer, "messages") ? "messages" : "message");
}

static void add_author(ndfc_buffer *line, const ndfc_value *message)
{
    const ndfc_value *sender = ndfc_has(message, "sender") ? ndfc_get(message, "sender") : message;
    const char *name = reader_first_text(sender, "card nickname name");
    if (*name)
        ndfc_buffer_printf(line, "%s:", name);
    else
        ndfc_buffer_printf(line, "%" PRId64 ":", qq_get_number(sender, "user_id"));
}

static void add_attachment(ndfc_buffer *line, const ndfc_value *attachment)
{
    const char *name = ndfc_get_text(attachment, "name");
    ndfc_buffer_printf(line, " [%s%s%s]", ndfc_get_text(attachment, "kind"), *name ? ": " : "",
                       name);
    ndfc_buffer_join(line, ndfc_is(attachment, "kind", "forward") ? "\n" : " ",
                     ndfc_get_text(attachment, "text"));
}

/* Further lines are indented, so that none passes for the message of another author. */
static void add_indented(ndfc_buffer *out, char *lines)
{
    for (const char *before = "\n", *line; (line = strsep(&lines, "\r\n")); before = "\n  ")
        ndfc_buffer_join(out, before, line);
}

static void add_message(ndfc_buffer *out, reader *reader, const ndfc_value *item, int depth)
{
    const ndfc_value *message = ndfc_is(item, "type", "node") ? ndfc_get(item, "data") : item;
    const char *key = ndfc_get(message, "message") ? "message" : "content";
    ndfc_value *content = content_read(reader, ndfc_get(message, key), depth);
    ndfc_buffer line = {0};
    add_author(&line, message);
    ndfc_buffer_join(&line, " ", ndfc_get_text(content, "text"));
    const ndfc_value *attachments = ndfc_get(content, "attachments");
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        add_attachment(&line, ndfc_at(attachments, i));
    add_indented(out, line.data);
    free(line.data);
    ndfc_free(content);
}

static bool has_room(const reader *reader)
{
    return reader->forwarded_messages < MAX_MESSAGES && reader->forwarded_bytes < MAX_BYTES;
}

ndfc_value *forward_read(reader *reader, const ndfc_value *data, int depth)
{
    ndfc_value *forward = NDFC_MAP({"kind", ndfc_text("forward")});
    bool is_cut = depth == MAX_DEPTH || !has_room(reader);
    const ndfc_value *messages = is_cut ? NULL : messages_of(reader, data);
    size_t used = reader->forwarded_bytes;
    ndfc_buffer lines = {0};
    for (size_t i = 0; i < ndfc_count(messages) && !is_cut; i++) {
        reader->forwarded_messages++;
        add_message(&lines, reader, ndfc_at(messages, i), depth + 1);
        reader->forwarded_bytes = used + lines.size;
        is_cut = i + 1 < ndfc_count(messages) && !has_room(reader);
    }
    ndfc_buffer_join(&lines, "\n", is_cut ? "…" : "");
    if (lines.size)
        ndfc_set_take(forward, "text",
                      reader_shorten(lines.data, used < MAX_BYTES ? MAX_BYTES - used : 0));
    free(lines.data);
    return forward;
}
