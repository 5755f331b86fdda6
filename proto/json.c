#include <ndfc/json.h>

#include <ctype.h>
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

/* Jansson refuses some JSON that is legal: half of a surrogate pair, a zero in a key, and a number
 * that does not fit. Such a text is read again with those replaced. */

static bool may_be_legal(const json_error_t *problem)
{
    enum json_error_code code = json_error_code(problem);
    return code == json_error_numeric_overflow || code == json_error_null_byte_in_key ||
           strstr(problem->text, "invalid Unicode");
}

/* The code unit of the Unicode escape that starts here, or -1. */
static long escaped_unit(const char *at)
{
    char digits[5] = "";
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    for (size_t i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)at[2 + i]))
            return -1;
        digits[i] = at[2 + i];
    }
    return strtol(digits, NULL, 16);
}

/* These two return how many bytes they have taken. */

static size_t copy_escape(ndfc_buffer *out, const char *at)
{
    const size_t size = strlen("\\uFFFD");
    long unit = escaped_unit(at);
    bool is_pair = (unit & ~0x3FF) == 0xD800 && (escaped_unit(at + size) & ~0x3FF) == 0xDC00;
    if (!is_pair && (unit == 0 || (unit & ~0x7FF) == 0xD800)) {
        ndfc_buffer_add_text(out, "\\uFFFD");
        return size;
    }
    size_t taken = is_pair ? 2 * size : 1 + (at[1] != '\0');
    ndfc_buffer_add(out, at, taken);
    return taken;
}

static size_t copy_number(ndfc_buffer *out, const char *at)
{
    size_t size = 1;
    while (at[size] && strchr("0123456789+-.eE", at[size]))
        size++;
    json_error_t problem;
    json_t *number = json_loadb(at, size, JSON_DECODE_ANY, &problem);
    if (number || json_error_code(&problem) != json_error_numeric_overflow ||
        (size_t)problem.position != size) {
        ndfc_buffer_add(out, at, size);
    } else {
        number = json_loadb(at, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &problem);
        ndfc_buffer_printf(out, "%.17e",
                           number       ? json_real_value(number)
                           : *at == '-' ? -1e308
                                        : 1e308);
    }
    json_decref(number);
    return size;
}

static char *within_reach(const char *text, size_t size)
{
    ndfc_buffer given = {0};
    ndfc_buffer_add(&given, text, size);
    ndfc_buffer out = {0};
    bool in_string = false;
    for (const char *at = given.data; *at;) {
        if (*at == '\\') {
            at += copy_escape(&out, at);
        } else if (!in_string && (*at == '-' || isdigit((unsigned char)*at))) {
            at += copy_number(&out, at);
        } else {
            in_string ^= *at == '"';
            ndfc_buffer_add(&out, at++, 1);
        }
    }
    free(given.data);
    return ndfc_buffer_finish(&out);
}

static json_t *load(const char *text, size_t size, json_error_t *problem)
{
    json_t *json = json_loadb(size ? text : "", size, JSON_DECODE_ANY | JSON_ALLOW_NUL, problem);
    if (json || !may_be_legal(problem) || memchr(text, '\0', size))
        return json;
    char *mended = within_reach(text, size);
    json = json_loads(mended, JSON_DECODE_ANY, problem);
    free(mended);
    return json;
}

bool ndfc_json_read(const char *text, size_t size, ndfc_value **value, ndfc_error *error)
{
    *value = NULL;
    json_error_t problem;
    json_t *json = load(text, size, &problem);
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
