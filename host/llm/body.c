#include "llm/body.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

enum {
    LEAST_SHARED_SIZE = 64 * 1024
};

static bool holds_long_text(const ndfc_value *value)
{
    for (size_t i = 0; i < ndfc_count(value); i++)
        if (holds_long_text(ndfc_at(value, i)))
            return true;
    return ndfc_size(value) >= LEAST_SHARED_SIZE;
}

/* JSON escapes none of the characters of a data URL. */
static bool can_share(const ndfc_value *value)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=:;,";
    return ndfc_size(value) >= LEAST_SHARED_SIZE &&
           strspn(ndfc_as_text(value), plain) == ndfc_size(value);
}

static void end_part(request_body *body)
{
    body->parts = body->parts ? body->parts : ndfc_list();
    ndfc_push_take(body->parts, ndfc_text_take(ndfc_buffer_finish(&body->text)));
}

static void add_shared(request_body *body, const ndfc_value *text)
{
    ndfc_buffer_add_text(&body->text, "\"");
    end_part(body);
    ndfc_push(body->parts, text);
    ndfc_buffer_add_text(&body->text, "\"");
}

static void add_copied(request_body *body, const ndfc_value *value)
{
    char *json = ndfc_json_write(value, NDFC_JSON_COMPACT);
    ndfc_buffer_add_text(&body->text, json);
    free(json);
}

static void add_items(request_body *body, const ndfc_value *value)
{
    bool is_map = ndfc_type_of(value) == NDFC_TYPE_MAP;
    ndfc_buffer_add_text(&body->text, is_map ? "{" : "[");
    for (size_t i = 0; i < ndfc_count(value); i++) {
        ndfc_buffer_add_text(&body->text, i ? "," : "");
        if (is_map) {
            ndfc_value *key = ndfc_text(ndfc_key_at(value, i));
            add_copied(body, key);
            ndfc_free(key);
            ndfc_buffer_add_text(&body->text, ":");
        }
        body_add_json(body, ndfc_at(value, i));
    }
    ndfc_buffer_add_text(&body->text, is_map ? "}" : "]");
}

void body_add_json(request_body *body, const ndfc_value *value)
{
    if (can_share(value))
        add_shared(body, value);
    else if (ndfc_count(value) && holds_long_text(value))
        add_items(body, value);
    else
        add_copied(body, value);
}

void body_finish(request_body *body)
{
    if (body->parts)
        end_part(body);
}
