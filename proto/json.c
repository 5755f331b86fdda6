#include <ndfc/json.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>
#include <ndfc/text.h>

#include "proto/codec.h"

static json_t *to_jansson(const ndfc_value *value)
{
    json_t *json = NULL;
    switch (ndfc_type_of(value)) {
    case NDFC_TYPE_NIL:
        return json_null();
    case NDFC_TYPE_BOOL:
        return json_boolean(ndfc_as_bool(value));
    case NDFC_TYPE_INT:
        return json_integer(ndfc_as_int(value));
    case NDFC_TYPE_FLOAT:
        return isfinite(ndfc_as_float(value)) ? json_real(ndfc_as_float(value)) : json_null();
    case NDFC_TYPE_TEXT:
        return json_stringn_nocheck(ndfc_as_text(value), ndfc_size(value));
    case NDFC_TYPE_BYTES: {
        char *encoded = ndfc_base64(ndfc_as_bytes(value), ndfc_size(value));
        json = json_string_nocheck(encoded);
        free(encoded);
        break;
    }
    case NDFC_TYPE_LIST:
        json = json_array();
        for (size_t i = 0; i < ndfc_count(value); i++)
            json_array_append_new(json, to_jansson(ndfc_at(value, i)));
        break;
    case NDFC_TYPE_MAP:
        json = json_object();
        for (size_t i = 0; i < ndfc_count(value); i++)
            json_object_set_new(json, ndfc_key_at(value, i), to_jansson(ndfc_at(value, i)));
        break;
    }
    return json;
}

char *ndfc_json_write(const ndfc_value *value, ndfc_json_style style)
{
    static const size_t flags[] = {
        [NDFC_JSON_COMPACT] = JSON_COMPACT,
        [NDFC_JSON_SORTED] = JSON_COMPACT | JSON_SORT_KEYS,
        [NDFC_JSON_PRETTY] = JSON_INDENT(2),
    };
    json_t *json = ndfc_must(to_jansson(value));
    /* Fifteen digits write 0.2 as 0.2, and a time in seconds to ten microseconds. */
    char *text = json_dumps(json, flags[style] | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(json);
    return ndfc_must(text);
}

static ndfc_value *from_jansson(json_t *json, int depth, bool *too_deep)
{
    if ((json_is_array(json) || json_is_object(json)) && depth >= CODEC_MAX_DEPTH) {
        *too_deep = true;
        return NULL;
    }
    ndfc_value *value = NULL;
    switch (json_typeof(json)) {
    case JSON_NULL:
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        return ndfc_bool(json_is_true(json));
    case JSON_INTEGER:
        return ndfc_int(json_integer_value(json));
    case JSON_REAL:
        return ndfc_float(json_real_value(json));
    case JSON_STRING:
        return ndfc_text_sized(json_string_value(json), json_string_length(json));
    case JSON_ARRAY:
        value = ndfc_list_sized(json_array_size(json));
        for (size_t i = 0; i < json_array_size(json); i++)
            ndfc_push_take(value, from_jansson(json_array_get(json, i), depth + 1, too_deep));
        break;
    case JSON_OBJECT:
        value = ndfc_map_sized(json_object_size(json));
        for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
            ndfc_append_take(value, json_object_iter_key(at), strlen(json_object_iter_key(at)),
                             from_jansson(json_object_iter_value(at), depth + 1, too_deep));
        break;
    }
    return value;
}

bool ndfc_json_read(const char *text, size_t size, ndfc_value **value, ndfc_error *error)
{
    *value = NULL;
    json_error_t problem;
    json_t *json = json_loadb(size ? text : "", size, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    if (!json)
        return ndfc_fail(error, "not JSON at byte %d: %s", problem.position, problem.text);
    bool too_deep = false;
    *value = from_jansson(json, 0, &too_deep);
    json_decref(json);
    if (!too_deep)
        return true;
    ndfc_replace_take(value, NULL);
    return ndfc_fail(error, "JSON nested over %d deep", CODEC_MAX_DEPTH);
}

ndfc_value *ndfc_json(const char *text)
{
    ndfc_value *value = NULL;
    ndfc_json_read(text, strlen(text), &value, NULL);
    return value;
}
