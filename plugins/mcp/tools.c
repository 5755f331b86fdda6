#include "plugins/mcp/tools.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>
#include <uthash.h>

#include "plugins/kit/cut.h"
#include "proto/items.h"

enum {
    MAX_NAME = 64,
    SUFFIX_BYTES = sizeof "_1234abcd" - 1,
    MAX_SCHEMA_DEPTH = 20, /* leaves room for what the wire wraps around it */
};

char *tools_name(const char *server, const char *tool, const ndfc_value *taken)
{
    bool starts_well = isalpha((unsigned char)*server) || *server == '_';
    char *plain = ndfc_format("%s%s__%s", starts_well ? "" : "_", server, tool);
    unsigned hash = 0;
    HASH_FNV(plain, strlen(plain), hash);
    bool is_exact = strlen(plain) <= MAX_NAME;
    for (char *at = plain; *at; at++) {
        if (!isalnum((unsigned char)*at) && *at != '_' && *at != '-') {
            *at = '_';
            is_exact = false;
        }
    }
    if (is_exact && !ndfc_has(taken, plain))
        return plain;

    /* A hash of the real name, so that a tool keeps its name when others come and go. */
    char *name = NULL;
    do {
        free(name);
        name = ndfc_format("%.*s_%08x", MAX_NAME - SUFFIX_BYTES, plain, hash++);
    } while (ndfc_has(taken, name));
    free(plain);
    return name;
}

/* Some providers refuse a whole request over a schema that is no object with properties. */
ndfc_value *tools_parameters(const ndfc_value *tool)
{
    const ndfc_value *given = ndfc_get(tool, "inputSchema");
    if (!items_fit_depth(given, MAX_SCHEMA_DEPTH))
        return NULL;
    ndfc_value *schema = ndfc_type_of(given) == NDFC_TYPE_MAP ? ndfc_copy(given) : ndfc_map();
    ndfc_unset(schema, "$schema");
    ndfc_set_take(schema, "type", ndfc_text("object"));
    if (ndfc_type_of(ndfc_get(schema, "properties")) != NDFC_TYPE_MAP)
        ndfc_set_take(schema, "properties", ndfc_map());
    return schema;
}

/* Pictures, sounds and files are named, not quoted: their base64 would only fill the prompt. */
static void add_block(ndfc_buffer *text, const ndfc_value *block)
{
    const ndfc_value *inner =
        ndfc_is(block, "type", "resource") ? ndfc_get(block, "resource") : block;
    if (ndfc_has(inner, "text")) {
        ndfc_buffer_join(text, "\n", ndfc_get_text(inner, "text"));
        return;
    }
    char *label = ndfc_format("[%s: %s]", ndfc_get_text(block, "type"),
                              ndfc_get_text(inner, ndfc_has(inner, "uri") ? "uri" : "mimeType"));
    ndfc_buffer_join(text, "\n", label);
    free(label);
}

char *tools_result_text(const ndfc_value *result, size_t most_chars)
{
    ndfc_buffer text = {0};
    const ndfc_value *blocks = ndfc_get(result, "content");
    for (size_t i = 0; i < ndfc_count(blocks); i++)
        add_block(&text, ndfc_at(blocks, i));
    const ndfc_value *structured = ndfc_get(result, "structuredContent");
    if (structured && !ndfc_find(blocks, "type", "text")) {
        char *json = ndfc_json_write(structured, NDFC_JSON_COMPACT);
        ndfc_buffer_join(&text, "\n", json);
        free(json);
    }
    if (text.size == 0)
        ndfc_buffer_add_text(&text, "(no output)");

    size_t kept = kit_span(text.data, most_chars, KIT_CHARACTERS);
    char *shown = ndfc_format("%s%.*s%s", ndfc_get_bool(result, "isError") ? "Error: " : "",
                              (int)kept, text.data, kept < text.size ? "\n[cut short]" : "");
    free(text.data);
    return shown;
}
