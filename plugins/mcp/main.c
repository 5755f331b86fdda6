/* Offers the model the tools of the stdio MCP servers in [plugin.mcp.NAME]. */
#include <stdlib.h>
#include <string.h>

#include "plugins/kit/options.h"
#include "plugins/mcp/server.h"
#include "plugins/mcp/tools.h"
#include "plugins/mcp/watchdog.h"

enum {
    START_WAIT_MS = 15 * 1000, /* a slower server's tools are announced when it is up */
    HOST_MARGIN_MS = 2000,     /* the host waits longer than we do, so the model hears why */
    MAX_IN_FLIGHT = 64,
};

typedef struct mcp {
    mcp_server *servers;
    size_t count;
    ndfc_value *routes; /* from an offered name to {server, tool} */
    ndfc_call *init;    /* held until the servers are up, so that the first turn has their tools */
    ndfc_timer *init_deadline;
} mcp;

static ndfc_answer call_tool(ndfc_call *call)
{
    mcp *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *route = ndfc_get(self->routes, ndfc_get_text(ndfc_params(call), "name"));
    return mcp_server_call(&self->servers[ndfc_get_int(route, "server")],
                           ndfc_get_text(route, "tool"), call);
}

static bool offer(ndfc_plugin *plugin, size_t index, const ndfc_value *tool)
{
    mcp *self = ndfc_context(plugin);
    const mcp_settings *settings = &self->servers[index].settings;
    const char *own_name = ndfc_get_text(tool, "name");
    if (!*own_name || (settings->tools && !ndfc_holds_text(settings->tools, own_name)))
        return false;
    ndfc_value *parameters = tools_parameters(tool);
    if (!parameters) {
        ndfc_log("%s: leaving out %s, whose schema is nested too deep", settings->name, own_name);
        return false;
    }
    char *name = tools_name(settings->name, own_name, self->routes);
    ndfc_value *offered =
        ndfc_tool(plugin, name, ndfc_get_text(tool, "description"), NULL, call_tool);
    ndfc_set_take(offered, "parameters", parameters);
    ndfc_set_take(offered, "timeout_ms", ndfc_int(settings->timeout_ms + HOST_MARGIN_MS));
    if (settings->senders)
        ndfc_set(offered, "senders", settings->senders);
    ndfc_set_take(self->routes, name,
                  NDFC_MAP({"server", ndfc_int((int64_t)index)}, {"tool", ndfc_text(own_name)}));
    free(name);
    return true;
}

/* Offers one server's tools, and says in `detail` how it is doing. */
static void offer_server(ndfc_plugin *plugin, size_t index, ndfc_buffer *detail)
{
    const mcp *self = ndfc_context(plugin);
    const mcp_server *server = &self->servers[index];
    size_t offered = 0;
    for (size_t i = 0; i < ndfc_count(server->tools); i++)
        offered += offer(plugin, index, ndfc_at(server->tools, i));

    ndfc_buffer_printf(detail, "%s%s: ", detail->size ? "; " : "", server->settings.name);
    if (server->state != MCP_READY) {
        ndfc_buffer_add_text(detail, server->state == MCP_DOWN ? server->error : "starting");
        return;
    }
    ndfc_buffer_printf(detail, "%zu tool%s", offered, offered == 1 ? "" : "s");
    for (size_t i = 0; i < ndfc_count(server->settings.tools); i++) {
        const char *wanted = ndfc_as_text(ndfc_at(server->settings.tools, i));
        if (!ndfc_find(server->tools, "name", wanted))
            ndfc_buffer_printf(detail, ", none named %s", wanted);
    }
}

static bool is_any(const mcp *self, mcp_state state)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->servers[i].state == state)
            return true;
    return false;
}

static void finish_init(void *context)
{
    mcp *self = context;
    ndfc_pass(self->init);
    self->init = NULL;
    self->init_deadline = NULL;
}

static void on_change(ndfc_plugin *plugin)
{
    mcp *self = ndfc_context(plugin);
    ndfc_clear_tools(plugin);
    ndfc_replace_take(&self->routes, ndfc_map());
    ndfc_buffer detail = {0};
    for (size_t i = 0; i < self->count; i++)
        offer_server(plugin, i, &detail);
    bool is_starting = is_any(self, MCP_STARTING);
    if (!self->init) {
        ndfc_announce_tools(plugin);
    } else if (!is_starting) {
        ndfc_timer_cancel(self->init_deadline);
        finish_init(self);
    }
    const char *health = is_starting ? "connecting" : "ok";
    ndfc_report(plugin, is_any(self, MCP_DOWN) ? "down" : health, "%s", detail.data);
    free(detail.data);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    mcp *self = ndfc_context(plugin);
    self->count = ndfc_count(ndfc_get(ndfc_setup(plugin), "sections"));
    if (self->count == 0 && !kit_is_dry(plugin)) {
        ndfc_report(plugin, "down", "no server is named: add [plugin.mcp.NAME] with a command");
        return ndfc_pass(call);
    }
    self->servers = ndfc_alloc(self->count * sizeof *self->servers);
    ndfc_error error;
    for (size_t i = 0; i < self->count; i++)
        if (!mcp_settings_read(&self->servers[i].settings, ndfc_setup(plugin), i, &error))
            return ndfc_refuse(call, "%s", error.text);
    if (kit_is_dry(plugin))
        return ndfc_pass(call);

    for (size_t i = 0; i < self->count; i++)
        mcp_server_start(&self->servers[i], plugin, on_change);
    self->init = call;
    self->init_deadline = ndfc_after(plugin, START_WAIT_MS, finish_init, self);
    on_change(plugin);
    return ndfc_defer(call);
}

static void stop(ndfc_plugin *plugin)
{
    mcp *self = ndfc_context(plugin);
    for (size_t i = 0; i < self->count; i++)
        mcp_server_clear(&self->servers[i]);
    free(self->servers);
    ndfc_free(self->routes);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"timeout_ms", ndfc_int(30000),
         "How long a tool may take, unless its server's section says.", MCP_MIN_TIMEOUT_MS,
         MCP_MAX_TIMEOUT_MS},
        {"max_result_chars", ndfc_int(16000), "The model reads no more than this of a result.", 100,
         1000000},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], WATCHDOG_FLAG) == 0)
        return watchdog_run(argv + 2);

    mcp self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("mcp", &self);
    ndfc_manifest_take(plugin, "description",
                       ndfc_text("Gives the model the tools of MCP servers."));
    declare_options(plugin);
    /* A server may hold a lock or a port, so two of it must not run at once. */
    ndfc_manifest_take(plugin, "reload", ndfc_text("stop-first"));
    ndfc_manifest_take(plugin, "dry_init", ndfc_bool(true));
    ndfc_manifest_take(plugin, "batch", ndfc_bool(false));
    ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(MAX_IN_FLIGHT));
    ndfc_on_start(plugin, start);
    ndfc_on_stop(plugin, stop);
    return ndfc_run(plugin);
}
