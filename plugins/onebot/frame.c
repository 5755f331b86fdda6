#include "plugins/onebot/frame.h"

#include <stdlib.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

enum {
    MAX_DEPTH = 19, /* the host takes a free-form map of 20 levels, and a notice is put in one */
    CHUNK_BYTES = 3 * 16 * 1024,
};

/* A copy of the text without its deepest parts. It is empty if nothing is too deep. */
static ndfc_buffer pruned(const char *text, size_t size)
{
    ndfc_buffer out = {0};
    size_t kept_from = 0;
    int64_t depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < size; i++) {
        if (in_string && text[i] == '\\') {
            i++;
        } else if (in_string || text[i] == '"') {
            in_string ^= text[i] == '"';
        } else if ((text[i] == '[' || text[i] == '{') && depth++ == MAX_DEPTH) {
            ndfc_buffer_add(&out, text + kept_from, i - kept_from);
            ndfc_buffer_add_text(&out, "null");
            kept_from = size;
        } else if ((text[i] == ']' || text[i] == '}') && --depth == MAX_DEPTH) {
            kept_from = i + 1;
        }
    }
    if (out.size)
        ndfc_buffer_add(&out, text + kept_from, size - kept_from);
    return out;
}

bool frame_read(const char *text, size_t size, ndfc_value **frame, ndfc_error *error)
{
    ndfc_buffer shallow = pruned(text, size);
    bool is_read = shallow.size ? ndfc_json_read(shallow.data, shallow.size, frame, error)
                                : ndfc_json_read(text, size, frame, error);
    free(shallow.data);
    return is_read;
}

bool frame_holds_bytes(const ndfc_value *value)
{
    for (size_t i = 0; i < ndfc_count(value); i++)
        if (frame_holds_bytes(ndfc_at(value, i)))
            return true;
    return ndfc_type_of(value) == NDFC_TYPE_BYTES;
}

static void add_take(ndfc_buffer *out, char *text)
{
    ndfc_buffer_add_text(out, text);
    free(text);
}

static void write_bytes(ndfc_buffer *out, const char *bytes, size_t size)
{
    ndfc_buffer_add_text(out, "\"base64://");
    for (size_t at = 0; at < size; at += CHUNK_BYTES)
        add_take(out, ndfc_base64(bytes + at, size - at < CHUNK_BYTES ? size - at : CHUNK_BYTES));
    ndfc_buffer_add_text(out, "\"");
}

/* A file goes straight into `out`, since the JSON library would make three copies of it. */
static void write_value(ndfc_buffer *out, const ndfc_value *value)
{
    if (ndfc_type_of(value) == NDFC_TYPE_BYTES) {
        write_bytes(out, ndfc_as_bytes(value), ndfc_size(value));
        return;
    }
    if (!frame_holds_bytes(value)) {
        add_take(out, ndfc_json_write(value, NDFC_JSON_COMPACT));
        return;
    }
    bool is_map = ndfc_type_of(value) == NDFC_TYPE_MAP;
    for (size_t i = 0; i < ndfc_count(value); i++) {
        ndfc_buffer_add_text(out, i > 0 ? "," : is_map ? "{" : "[");
        if (is_map) {
            ndfc_value *key = ndfc_text(ndfc_key_at(value, i));
            write_value(out, key);
            ndfc_buffer_add_text(out, ":");
            ndfc_free(key);
        }
        write_value(out, ndfc_at(value, i));
    }
    ndfc_buffer_add_text(out, is_map ? "}" : "]");
}

char *frame_write(const ndfc_value *frame)
{
    ndfc_buffer out = {0};
    write_value(&out, frame);
    return ndfc_buffer_finish(&out);
}
