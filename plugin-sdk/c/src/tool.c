/* Tools. A file of its own, so that a plugin with none does not load the JSON library. */
#include <string.h>

#include "plugin.h"

/* Text that is no JSON stays text, so that the host refuses the tool and says so. */
static ndfc_value *read_parameters(const char *tool, const char *text)
{
    ndfc_value *parameters = NULL;
    ndfc_error error;
    if (ndfc_json_read(text, strlen(text), &parameters, &error))
        return parameters;
    ndfc_log("the parameters of the tool %s are not JSON: %s", tool, error.text);
    return ndfc_text(text);
}

ndfc_value *ndfc_tool(ndfc_plugin *plugin, const char *name, const char *description,
                      const char *parameters, ndfc_handler *handler)
{
    ndfc_value *tool = NDFC_MAP({"name", ndfc_text(name)}, {"description", ndfc_text(description)});
    if (parameters)
        ndfc_set_take(tool, "parameters", read_parameters(name, parameters));
    manifest_add_route_take(&plugin->tools, tool, handler);
    return tool;
}

void ndfc_clear_tools(ndfc_plugin *plugin)
{
    manifest_free_routes(&plugin->tools);
}

void ndfc_announce_tools(ndfc_plugin *plugin)
{
    ndfc_value *params = NDFC_MAP({"name", ndfc_share(ndfc_get(plugin->manifest, "name"))},
                                  {"tools", manifest_declarations(plugin->tools)});
    ndfc_ask_take(plugin, "declare", params, NULL, NULL);
}
