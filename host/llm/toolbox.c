#include "llm/toolbox.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "base/log.h"
#include "llm/quirk.h"
#include "llm/tool_schema.h"
#include "proto/prefix.h"
#include "proto/schema.h"

enum {
    MAX_REFUSED = 256,
};

static const char *name_of(const ndfc_value *tool)
{
    return ndfc_get_text(ndfc_get(tool, "function"), "name");
}

static ndfc_value *fitted_tool(const ndfc_value *tool, bool is_plain)
{
    if (ndfc_type_of(ndfc_get(tool, "function")) != NDFC_TYPE_MAP)
        return ndfc_share(tool);
    ndfc_value *function = ndfc_copy(ndfc_get(tool, "function"));
    ndfc_value *schema = tool_schema_mended(ndfc_get(function, "parameters"));
    if (is_plain)
        ndfc_replace_take(&schema, tool_schema_plain(schema));
    ndfc_set_take(function, "parameters", schema);
    ndfc_value *fitted = ndfc_copy(tool);
    ndfc_set_take(fitted, "function", function);
    return fitted;
}

static ndfc_value *fit(const toolbox *box, const ndfc_value *given, unsigned quirks)
{
    ndfc_value *tools = ndfc_size(given) ? ndfc_json(ndfc_as_text(given)) : ndfc_share(given);
    ndfc_value *fitted = ndfc_list();
    for (size_t i = 0; i < ndfc_count(tools); i++) {
        const ndfc_value *tool = ndfc_at(tools, i);
        const char *name = name_of(tool);
        bool is_plain = quirks & QUIRK_PLAIN_TOOLS || ndfc_has(box->refused, name);
        bool is_left_out = ndfc_get_bool(box->refused, name) ||
                           (quirks & QUIRK_ONLY_ACTIONS && !schema_is_action(name));
        if (!is_left_out)
            ndfc_push_take(fitted, fitted_tool(tool, is_plain));
    }
    ndfc_value *json =
        ndfc_count(fitted) ? ndfc_text_take(ndfc_json_write(fitted, NDFC_JSON_COMPACT)) : NULL;
    ndfc_free(fitted);
    ndfc_free(tools);
    return json;
}

ndfc_value *toolbox_fit(toolbox *box, const ndfc_value *tools, unsigned quirks)
{
    if (!tools)
        return NULL;
    quirks &= QUIRKS_OF_TOOLS;
    if (quirks != box->quirks || !ndfc_equal(tools, box->given)) {
        ndfc_replace_take(&box->given, ndfc_share(tools));
        ndfc_replace_take(&box->fitted, fit(box, tools, quirks));
        box->quirks = quirks;
    }
    return ndfc_share(box->fitted);
}

/* A property may have a tool's name too, but the tool is named first. */
static const ndfc_value *first_quoted(const ndfc_value *tools, const char *error)
{
    for (const char *quote = strpbrk(error, "'\"`"); quote; quote = strpbrk(quote + 1, "'\"`")) {
        for (size_t i = 0; i < ndfc_count(tools); i++) {
            const char *name = name_of(ndfc_at(tools, i));
            if (has_prefix(quote + 1, name) && quote[1 + strlen(name)] == *quote)
                return ndfc_at(tools, i);
        }
    }
    return NULL;
}

static const ndfc_value *blamed(const ndfc_value *tools, const char *error)
{
    static const char *const paths[] = {"function_declarations[", "tools[", "tools."};
    for (size_t i = 0; i < NDFC_COUNT(paths); i++) {
        const char *path = strstr(error, paths[i]);
        if (path && isdigit((unsigned char)path[strlen(paths[i])]))
            return ndfc_at(tools, strtoul(path + strlen(paths[i]), NULL, 10));
    }
    return first_quoted(tools, error);
}

static char *workaround(const char *name, bool is_left_out)
{
    return ndfc_format("refuses the parameters of the tool %s, which %s", name,
                       is_left_out ? "is now left out" : "are now simplified");
}

bool toolbox_blame(toolbox *box, const ndfc_value *fitted, const char *error, const char *task)
{
    ndfc_value *tools = ndfc_json(ndfc_as_text(fitted));
    const ndfc_value *tool = blamed(tools, error);
    const char *name = name_of(tool);
    bool may_change = *name && !schema_is_action(name) && ndfc_count(box->refused) < MAX_REFUSED;
    /* It is judged as it was sent, since another request may have met the same error meanwhile. */
    ndfc_value *plain = fitted_tool(tool, true);
    bool is_left_out = ndfc_equal(plain, tool);
    bool is_new = is_left_out ? !ndfc_get_bool(box->refused, name) : !ndfc_has(box->refused, name);
    if (may_change && is_new) {
        box->refused = box->refused ? box->refused : ndfc_map();
        ndfc_set_take(box->refused, name, ndfc_bool(is_left_out));
        ndfc_replace_take(&box->given, NULL);
        char *sentence = workaround(name, is_left_out);
        log_warning("[model.%s] %s (%s)", task, sentence, error);
        free(sentence);
    }
    ndfc_free(plain);
    ndfc_free(tools);
    return may_change;
}

void toolbox_describe(const toolbox *box, ndfc_value *sentences)
{
    for (size_t i = 0; i < ndfc_count(box->refused); i++)
        ndfc_push_take(sentences,
                       ndfc_text_take(workaround(ndfc_key_at(box->refused, i),
                                                 ndfc_as_bool(ndfc_at(box->refused, i)))));
}

void toolbox_clear(toolbox *box)
{
    ndfc_free(box->refused);
    ndfc_free(box->given);
    ndfc_free(box->fitted);
    *box = (toolbox){0};
}
