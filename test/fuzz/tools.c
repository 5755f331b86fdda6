/* A tool's parameters as an MCP server may give them, and an error that may name the tool. */
#include "base/log.h"
#include "fuzz.h"
#include "llm/tool_schema.h"
#include "llm/toolbox.h"

static void ignore(log_level level, const char *line)
{
    (void)level, (void)line;
}

static void check_schema(const ndfc_value *schema)
{
    static const char *const groups[] = {"properties", "$defs", "anyOf", "oneOf", "allOf"};
    REQUIRE(ndfc_type_of(schema) == NDFC_TYPE_MAP && !ndfc_has(schema, "prefixItems"));
    REQUIRE(!ndfc_is(schema, "type", "array") || ndfc_has(schema, "items"));
    if (ndfc_has(schema, "items"))
        check_schema(ndfc_get(schema, "items"));
    for (size_t i = 0; i < NDFC_COUNT(groups); i++)
        for (size_t j = 0; j < ndfc_count(ndfc_get(schema, groups[i])); j++)
            check_schema(ndfc_at(ndfc_get(schema, groups[i]), j));
}

static void check_schema_take(ndfc_value *schema)
{
    check_schema(schema);
    ndfc_free(schema);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    log_set_sink(ignore);
    char *text = fuzz_text(data, size);
    ndfc_value *given = ndfc_json(text);
    ndfc_value *mended = tool_schema_mended(given);
    REQUIRE(ndfc_is(mended, "type", "object") && !ndfc_has(mended, "anyOf"));
    check_schema_take(tool_schema_plain(mended));
    check_schema_take(tool_schema_closed(given));
    check_schema_take(mended);

    /* An error that goes on naming a tool ends with that tool left out. */
    ndfc_value *function = NDFC_MAP({"name", ndfc_text("f")}, {"parameters", given});
    ndfc_value *tools = NDFC_LIST(NDFC_MAP({"function", function}));
    toolbox box = {0};
    bool is_named = true;
    for (int tries = 0; is_named; tries++) {
        REQUIRE(tries <= 2);
        ndfc_value *fitted = toolbox_fit(&box, tools, 0);
        is_named = toolbox_blame(&box, fitted, text, "actor");
        ndfc_free(fitted);
    }
    toolbox_clear(&box);
    ndfc_free(tools);
    free(text);
    return 0;
}
