/* Offers the model the tools of the MCP servers in [plugin.mcp.NAME]. */
#include <stdlib.h>
#include <string.h>

#include "plugins/kit/clock.h"
#include "plugins/kit/options.h"
#include "plugins/mcp/command.h"
#include "plugins/mcp/server.h"
#include "plugins/mcp/tools.h"
#include "plugins/mcp/watchdog.h"
#include "proto/secret.h"

enum {
    LONGEST_INIT_MS = 27 * 1000, /* the host allows 30 s */
    HOST_MARGIN_MS = 2000,       /* the host waits longer than we do, so the model hears why */
    MAX_IN_FLIGHT = 64,
};

typedef struct mcp {
    mcp_server *servers;
    size_t count;
    mcp_web web;
    ndfc_value *routes; /* from an offered name to {server, tool} */
    ndfc_call *init;    /* held until the servers are up, so that the first turn has their tools */
    int64_t init_deadline;
    ndfc_timer *init_timer;
} mcp;

static ndfc_answer call_tool(ndfc_call *call)
{
    mcp *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *route = ndfc_get(self->routes, ndfc_get_text(ndfc_params(call), "name"));
    return calls_begin(&self->servers[ndfc_get_int(route, "server")], ndfc_get_text(route, "tool"),
                       call);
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
    char *description = secret_redact(ndfc_get_text(tool, "description"));
    ndfc_value *offered = ndfc_tool(plugin, name, description, NULL, call_tool);
    free(description);
    ndfc_set_take(offered, "parameters", secret_redact_value(parameters));
    ndfc_free(parameters);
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
    if (!server->link) {
        ndfc_buffer_join(detail, "; ", server->error);
        return;
    }
    size_t offered = 0;
    for (size_t i = 0; i < ndfc_count(server->tools); i++)
        offered += offer(plugin, index, ndfc_at(server->tools, i));

    ndfc_buffer_printf(detail, "%s%s: ", detail->size ? "; " : "", server->settings.name);
    if (server->state == MCP_DOWN || server->state == MCP_STARTING) {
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

static const char *health_of(const mcp *self)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->servers[i].is_denied)
            return "unauthorized";
    if (is_any(self, MCP_DOWN))
        return "down";
    return is_any(self, MCP_STARTING) ? "connecting" : "ok";
}

/* A slower server's tools are announced when it is up. */
static void finish_init_if_due(void *context)
{
    mcp *self = context;
    ndfc_plugin *plugin = self->web.plugin;
    int64_t due = 0;
    for (size_t i = 0; i < self->count; i++)
        if (mcp_server_awaited_until(&self->servers[i]) > due)
            due = mcp_server_awaited_until(&self->servers[i]);
    int64_t left_ms = (due < self->init_deadline ? due : self->init_deadline) - kit_now(plugin);
    self->init_timer = left_ms > 0 ? ndfc_after(plugin, left_ms, finish_init_if_due, self) : NULL;
    if (self->init_timer)
        return;
    ndfc_pass(self->init);
    self->init = NULL;
}

static void on_change(ndfc_plugin *plugin)
{
    mcp *self = ndfc_context(plugin);
    ndfc_clear_tools(plugin);
    ndfc_replace_take(&self->routes, ndfc_map());
    ndfc_buffer detail = {0};
    for (size_t i = 0; i < self->count; i++)
        offer_server(plugin, i, &detail);
    if (self->init) {
        ndfc_timer_cancel(self->init_timer);
        finish_init_if_due(self);
    } else {
        ndfc_announce_tools(plugin);
    }
    ndfc_report(plugin, health_of(self), "%s", detail.data);
    free(detail.data);
}

/* A server whose section is wrong is down for good, and the others go on. */
static void read_sections(mcp *self, const ndfc_value *setup)
{
    self->count = ndfc_count(ndfc_get(setup, "sections"));
    self->servers = ndfc_alloc(self->count * sizeof *self->servers);
    for (size_t i = 0; i < self->count; i++) {
        ndfc_error error;
        if (mcp_settings_read(&self->servers[i].settings, setup, i, &error))
            continue;
        self->servers[i].state = MCP_DOWN;
        self->servers[i].error = ndfc_strdup(error.text);
    }
}

/* A missing program is only a warning, since a service may have a PATH that this shell lacks. */
static ndfc_answer judge_sections(const mcp *self, ndfc_call *call)
{
    ndfc_buffer errors = {0};
    ndfc_buffer warnings = {0};
    for (size_t i = 0; i < self->count; i++) {
        const mcp_server *server = &self->servers[i];
        ndfc_error error;
        if (server->error)
            ndfc_buffer_join(&errors, "; ", server->error);
        else if (!server->settings.url && !command_check(&server->settings, &error))
            ndfc_buffer_join(&warnings, "; ", error.text);
    }
    if (warnings.size && errors.size)
        ndfc_buffer_join(&errors, "; ", warnings.data);
    else if (warnings.size)
        ndfc_note(call, "%s", warnings.data);
    ndfc_answer answer = errors.size ? ndfc_refuse(call, "%s", errors.data) : ndfc_pass(call);
    free(errors.data);
    free(warnings.data);
    return answer;
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    mcp *self = ndfc_context(plugin);
    read_sections(self, ndfc_setup(plugin));
    if (kit_is_dry(plugin))
        return judge_sections(self, call);
    self->web = (mcp_web){plugin, http_new(ndfc_loop(plugin), (http_options){0})};
    if (self->count == 0) {
        ndfc_report(plugin, "down",
                    "no server is named: add [plugin.mcp.NAME] with a command or a url");
        return ndfc_pass(call);
    }

    for (size_t i = 0; i < self->count; i++)
        if (!self->servers[i].error)
            mcp_server_start(&self->servers[i], &self->web, on_change);
    self->init = call;
    self->init_deadline = kit_now(plugin) + LONGEST_INIT_MS;
    on_change(plugin);
    return ndfc_defer(call);
}

static void leave(ndfc_plugin *plugin)
{
    mcp *self = ndfc_context(plugin);
    for (size_t i = 0; i < self->count; i++)
        mcp_server_stop(&self->servers[i]);
    mcp_web_leave(&self->web);
}

static void stop(ndfc_plugin *plugin)
{
    mcp *self = ndfc_context(plugin);
    for (size_t i = 0; i < self->count; i++)
        mcp_server_clear(&self->servers[i]);
    http_free(self->web.http);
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
    ndfc_on_leave(plugin, leave);
    ndfc_on_stop(plugin, stop);
    return ndfc_run(plugin);
}
