#include "chat/prompt/toolset.h"

#include "base/characters.h"
#include "base/log.h"
#include "chat/prompt/briefing.h"

ndfc_value *toolset_propose(run *run)
{
    (void)run;
    return NDFC_MAP({FIELD_TOOL_REGISTRY, ndfc_list()}, {FIELD_EXTRA_TOOLS, ndfc_list()});
}

static void add_tools(ndfc_value *registry, const ndfc_value *tools)
{
    for (size_t i = 0; i < ndfc_count(tools); i++) {
        const char *name = tool_name(ndfc_at(tools, i));
        if (!schema_is_tool_name(name))
            log_warning("the tool \"%.80s\" is not offered: providers refuse such a name", name);
        else if (ndfc_find(registry, FIELD_NAME, name))
            log_warning("the tool %s is offered twice; the first counts", name);
        else
            ndfc_push(registry, ndfc_at(tools, i));
    }
}

/* Those of the tools that the chat's settings allow. */
static ndfc_value *allowed_take(const run *run, ndfc_value *tools)
{
    const chat_config *settings = &run->conversation->settings;
    if (!settings->tools)
        return tools;
    ndfc_value *own = run->briefing->own_tools(run->chat);
    ndfc_value *allowed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(tools); i++) {
        const char *name = tool_name(ndfc_at(tools, i));
        if (chat_config_has_tool(settings, name, ndfc_find(own, FIELD_NAME, name)))
            ndfc_push(allowed, ndfc_at(tools, i));
    }
    ndfc_free(own);
    ndfc_free(tools);
    return allowed;
}

void toolset_gather(run *run, seam *seam)
{
    ndfc_value *registry = run->briefing->own_tools(run->chat);
    ndfc_value *others = hooks_tools(run->chat->hooks);
    add_tools(registry, others);
    ndfc_free(others);
    seam_fill_take(seam, FIELD_TOOL_REGISTRY, allowed_take(run, registry));
}

static ndfc_value *as_function(const ndfc_value *tool)
{
    const ndfc_value *given = ndfc_get(tool, FIELD_PARAMETERS);
    ndfc_value *parameters =
        ndfc_count(given) ? ndfc_share(given)
                          : NDFC_MAP({"type", ndfc_text("object")}, {"properties", ndfc_map()});
    return NDFC_MAP({"type", ndfc_text("function")},
                    {"function", NDFC_MAP({"name", ndfc_share(ndfc_get(tool, FIELD_NAME))},
                                          {"description", ndfc_text(tool_description(tool))},
                                          {"parameters", parameters})});
}

/* What the host needs in order to run it. */
static ndfc_value *as_entry(const ndfc_value *tool)
{
    return NDFC_MAP({FIELD_NAME, ndfc_share(ndfc_get(tool, FIELD_NAME))},
                    {FIELD_FLEETING, ndfc_share(ndfc_get(tool, FIELD_FLEETING))},
                    {FIELD_ACTION, ndfc_share(ndfc_get(tool, FIELD_ACTION))},
                    {FIELD_SENDERS, ndfc_share(ndfc_get(tool, FIELD_SENDERS))});
}

void toolset_accept(run *run, const seam *seam)
{
    brief *brief = &run->briefing->brief;
    ndfc_value *registry = ndfc_list();
    add_tools(registry, ndfc_get(seam->params, FIELD_TOOL_REGISTRY));
    add_tools(registry, ndfc_get(seam->params, FIELD_EXTRA_TOOLS));
    registry = allowed_take(run, registry);
    if (ndfc_count(registry))
        brief->tools = brief_json_take(ndfc_transform(registry, as_function));
    brief->registry = ndfc_transform(registry, as_entry);
    brief->tokens =
        estimate_tokens(ndfc_as_text(brief->system)) + estimate_tokens(ndfc_as_text(brief->tools));
    ndfc_free(registry);
}
