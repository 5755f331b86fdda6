#include "plugins/mcp/headers.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/mcp/revisions.h"
#include "proto/prefix.h"

#define MARK "x-mcp-header"
#define ENCODED_START "=?base64?"
#define ENCODED_END "?="

enum {
    MAX_MARKS = 100,
};

/* Sending */

/* Whether a header would give the server back exactly this text. libcurl drops an empty one. */
static bool is_plain(const char *text)
{
    size_t size = strlen(text);
    for (const char *at = text; *at; at++)
        if (*at < ' ' || *at > '~')
            return false;
    return size > 0 && text[0] != ' ' && text[size - 1] != ' ' && !has_prefix(text, ENCODED_START);
}

static ndfc_value *encoded(const ndfc_value *value)
{
    int64_t whole = ndfc_as_int(value);
    if (ndfc_type_of(value) == NDFC_TYPE_FLOAT && ndfc_as_float(value) == (double)whole)
        return ndfc_textf("%" PRId64, whole);
    if (ndfc_type_of(value) != NDFC_TYPE_TEXT)
        return ndfc_text_take(ndfc_json_write(value, NDFC_JSON_COMPACT));
    if (is_plain(ndfc_as_text(value)))
        return ndfc_share(value);
    char *base64 = ndfc_base64(ndfc_as_text(value), ndfc_size(value));
    ndfc_value *text = ndfc_textf(ENCODED_START "%s" ENCODED_END, base64);
    free(base64);
    return text;
}

static bool is_token(const char *text)
{
    for (const char *at = text; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("!#$%&'*+-.^_`|~", *at))
            return false;
    return *text != '\0';
}

static void add_arguments(ndfc_value *headers, const ndfc_value *schema, const ndfc_value *value)
{
    const ndfc_value *properties = ndfc_get(schema, "properties");
    if (ndfc_type_of(value) == NDFC_TYPE_MAP && ndfc_type_of(properties) == NDFC_TYPE_MAP) {
        for (size_t i = 0; i < ndfc_count(properties); i++)
            add_arguments(headers, ndfc_at(properties, i),
                          ndfc_get(value, ndfc_key_at(properties, i)));
    }
    bool is_simple =
        value && ndfc_type_of(value) != NDFC_TYPE_MAP && ndfc_type_of(value) != NDFC_TYPE_LIST;
    if (is_simple && is_token(ndfc_get_text(schema, MARK))) {
        char *name = ndfc_format("Mcp-Param-%s", ndfc_get_text(schema, MARK));
        ndfc_set_take(headers, name, encoded(value));
        free(name);
    }
}

ndfc_value *headers_for(const mcp_outgoing *outgoing, const char *session)
{
    const ndfc_value *message = outgoing->message;
    ndfc_value *headers = NDFC_MAP({"Accept", ndfc_text("application/json, text/event-stream")});
    if (*outgoing->version)
        ndfc_set_take(headers, "MCP-Protocol-Version", ndfc_text(outgoing->version));
    if (session)
        ndfc_set_take(headers, "Mcp-Session-Id", ndfc_text(session));
    if (!mcp_is_new(outgoing->version) || !ndfc_has(message, "method"))
        return headers;
    ndfc_set(headers, "Mcp-Method", ndfc_get(message, "method"));
    if (ndfc_is(message, "method", "tools/call")) {
        const ndfc_value *params = ndfc_get(message, "params");
        ndfc_set_take(headers, "Mcp-Name", encoded(ndfc_get(params, "name")));
        add_arguments(headers, outgoing->schema, ndfc_get(params, "arguments"));
    }
    return headers;
}

/* Checking a schema */

typedef enum place {
    AT_ROOT,
    AT_PROPERTY, /* reached from the root through `properties` alone */
    ELSEWHERE,
} place;

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

static bool check_mark(const ndfc_value *schema, place place, ndfc_value *seen, ndfc_error *error)
{
    static const char *const types[] = {"string", "integer", "boolean", NULL};
    if (place != AT_PROPERTY || !is_one_of(ndfc_get_text(schema, "type"), types))
        return ndfc_fail(error, MARK " is not on a plain string, integer or boolean property");
    if (!is_token(ndfc_get_text(schema, MARK)))
        return ndfc_fail(error, MARK " is no name for a header");
    char *name = ndfc_text_fold(ndfc_get_text(schema, MARK));
    bool is_repeated = ndfc_holds_text(seen, name);
    ndfc_push_take(seen, ndfc_text_take(name));
    if (is_repeated)
        return ndfc_fail(error, MARK " names one header twice");
    return ndfc_count(seen) <= MAX_MARKS || ndfc_fail(error, MARK " is on over 100 properties");
}

static bool check_schema(const ndfc_value *schema, place place, ndfc_value *seen,
                         ndfc_error *error);

static bool check_each(const ndfc_value *schemas, place place, ndfc_value *seen, ndfc_error *error)
{
    for (size_t i = 0; i < ndfc_count(schemas); i++)
        if (!check_schema(ndfc_at(schemas, i), place, seen, error))
            return false;
    return true;
}

static bool check_schema(const ndfc_value *schema, place place, ndfc_value *seen, ndfc_error *error)
{
    static const char *const data[] = {"default", "const", "enum", "examples", NULL};
    static const char *const by_name[] = {"$defs", "definitions", "patternProperties",
                                          "dependentSchemas", NULL};
    if (ndfc_type_of(schema) != NDFC_TYPE_MAP)
        return check_each(schema, ELSEWHERE, seen, error);
    bool is_good = true;
    for (size_t i = 0; is_good && i < ndfc_count(schema); i++) {
        const char *key = ndfc_key_at(schema, i);
        const ndfc_value *inner = ndfc_at(schema, i);
        if (strcmp(key, MARK) == 0)
            is_good = check_mark(schema, place, seen, error);
        else if (strcmp(key, "properties") == 0)
            is_good = check_each(inner, place == ELSEWHERE ? ELSEWHERE : AT_PROPERTY, seen, error);
        else if (is_one_of(key, by_name))
            is_good = check_each(inner, ELSEWHERE, seen, error);
        else if (!is_one_of(key, data))
            is_good = check_schema(inner, ELSEWHERE, seen, error);
    }
    return is_good;
}

bool headers_check_marks(const ndfc_value *schema, ndfc_error *error)
{
    ndfc_value *seen = ndfc_list();
    bool is_good = check_schema(schema, AT_ROOT, seen, error);
    ndfc_free(seen);
    return is_good;
}
