#include "plugins/mcp/server.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/kit/clock.h"
#include "plugins/mcp/files.h"
#include "plugins/mcp/tools.h"

enum {
    START_MS = 120 * 1000, /* npx may first have to install it */
    STEADY_MS = 60 * 1000,
    MIN_PING_MS = 5000,
    MAX_TOOLS = 1000,
    MAX_PAGES = 1000,
};

/* Tools are listed and called alike in all of these. */
static const char *const versions[] = {"2025-06-18", "2025-03-26", "2024-11-05"};

static void launch(void *context);

static void mark_down(void *context, const char *why)
{
    mcp_server *server = context;
    if (server->state == MCP_READY && kit_now(server->plugin) - server->started_at > STEADY_MS)
        kit_backoff_reset(&server->backoff);
    server->state = MCP_DOWN;
    ndfc_assign(&server->error, why);
    rpc_free(server->link, server->error);
    server->link = NULL;
    ndfc_replace_take(&server->listed, NULL);
    server->restart =
        ndfc_after(server->plugin, kit_backoff_next(&server->backoff), launch, server);
    server->changed(server->plugin);
}

/* True if the request was answered. Otherwise the server is marked as down. */
static bool check_answered(mcp_server *server, const char *method, rpc_ending ending,
                           const char *problem)
{
    if (ending == RPC_REFUSED || ending == RPC_TIMED_OUT) {
        char *why = ndfc_format("%s failed: %s", method, problem);
        mark_down(server, why);
        free(why);
    }
    return ending == RPC_ANSWERED;
}

/* Learning its tools */

static rpc_replied on_page;

static void list_tools(mcp_server *server)
{
    ndfc_replace_take(&server->listed, ndfc_list());
    server->pages = 0;
    server->is_list_stale = false;
    rpc_ask_take(server->link, "tools/list", ndfc_map(), START_MS, on_page, server);
}

static void become_ready(mcp_server *server)
{
    ndfc_replace_take(&server->tools, server->listed);
    server->listed = NULL;
    server->state = MCP_READY;
    server->changed(server->plugin);
}

static void on_page(void *context, rpc_ending ending, const ndfc_value *result, const char *problem)
{
    mcp_server *server = context;
    if (!check_answered(server, "tools/list", ending, problem))
        return;
    const ndfc_value *tools = ndfc_get(result, "tools");
    for (size_t i = 0; i < ndfc_count(tools); i++)
        ndfc_push(server->listed, ndfc_at(tools, i));

    const ndfc_value *cursor = ndfc_get(result, "nextCursor");
    if (ndfc_count(server->listed) > MAX_TOOLS || ++server->pages > MAX_PAGES) {
        mark_down(server, "it lists over 1,000 tools or pages");
    } else if (*ndfc_as_text(cursor)) {
        rpc_ask_take(server->link, "tools/list", NDFC_MAP({"cursor", ndfc_share(cursor)}), START_MS,
                     on_page, server);
    } else {
        become_ready(server);
        if (server->is_list_stale)
            list_tools(server);
    }
}

static void on_notified(void *context, const char *method)
{
    mcp_server *server = context;
    if (strcmp(method, "notifications/tools/list_changed") != 0)
        return;
    server->is_list_stale = true;
    if (server->state == MCP_READY && !server->listed)
        list_tools(server);
}

/* Starting */

static void on_initialized(void *context, rpc_ending ending, const ndfc_value *result,
                           const char *problem)
{
    mcp_server *server = context;
    if (!check_answered(server, "initialize", ending, problem))
        return;
    bool is_known = false;
    for (size_t i = 0; i < NDFC_COUNT(versions); i++)
        is_known |= ndfc_is(result, "protocolVersion", versions[i]);
    if (!is_known) {
        ndfc_error why;
        ndfc_fail(&why, "it speaks MCP \"%s\", and this plugin %s",
                  ndfc_get_text(result, "protocolVersion"), versions[0]);
        mark_down(server, why.text);
        return;
    }
    rpc_notify_take(server->link, "notifications/initialized", ndfc_map());
    if (ndfc_has(ndfc_get(result, "capabilities"), "tools"))
        list_tools(server);
    else
        become_ready(server);
}

static void launch(void *context)
{
    static const rpc_handlers handlers = {on_notified, mark_down};
    mcp_server *server = context;
    server->restart = NULL;
    server->started_at = kit_now(server->plugin);
    ndfc_error error;
    server->link = rpc_new(server->plugin, &server->settings, &handlers, server, &error);
    if (!server->link) {
        mark_down(server, error.text);
        return;
    }
    ndfc_value *client =
        NDFC_MAP({"name", ndfc_text("ndfc-host")}, {"version", ndfc_text(NDFC_VERSION)});
    rpc_ask_take(server->link, "initialize",
                 NDFC_MAP({"protocolVersion", ndfc_text(versions[0])}, {"capabilities", ndfc_map()},
                          {"clientInfo", client}),
                 START_MS, on_initialized, server);
}

void mcp_server_start(mcp_server *server, ndfc_plugin *plugin, void (*changed)(ndfc_plugin *plugin))
{
    server->plugin = plugin;
    server->changed = changed;
    server->restart = ndfc_after(plugin, 0, launch, server);
}

void mcp_server_clear(mcp_server *server)
{
    rpc_free(server->link, "the plugin stopped");
    ndfc_timer_cancel(server->restart);
    mcp_settings_clear(&server->settings);
    ndfc_free(server->tools);
    ndfc_free(server->listed);
    free(server->error);
}

/* Calling */

typedef struct open_call {
    mcp_server *server;
    ndfc_call *call;
} open_call;

static ndfc_answer answer_take(ndfc_call *call, char *text)
{
    ndfc_change_take(call, "result", ndfc_text_take(text));
    return ndfc_success(call);
}

static void answer_with(const mcp_server *server, ndfc_call *call, const ndfc_value *result,
                        size_t most_chars)
{
    mcp_files files = server->settings.attachments ? files_of(result) : (mcp_files){0};
    char *text = tools_result_text(result, most_chars);
    if (files.attachments)
        ndfc_change_take(call, "attachments", files.attachments);
    if (files.left_out) {
        char *whole =
            ndfc_format("%s\n[%zu of the files cannot be sent: too many, too large or unreadable]",
                        text, files.left_out);
        free(text);
        text = whole;
    }
    answer_take(call, text);
}

static void on_pong(void *context, rpc_ending ending, const ndfc_value *result, const char *problem)
{
    (void)result;
    (void)problem;
    if (ending == RPC_TIMED_OUT)
        mark_down(context, "it hangs");
}

static void on_result(void *context, rpc_ending ending, const ndfc_value *result,
                      const char *problem)
{
    open_call *open = context;
    mcp_server *server = open->server;
    size_t most = (size_t)ndfc_get_int(ndfc_config(server->plugin), "max_result_chars");
    if (ending == RPC_ANSWERED)
        answer_with(server, open->call, result, most);
    else
        answer_take(open->call,
                    ndfc_format("Error: %.*s%s", (int)ndfc_text_fit(problem, most), problem,
                                ending == RPC_REFUSED ? "" : ". The tool may have run."));
    free(open);

    /* One slow tool is no reason to restart a server, but a ping left unanswered is. */
    int64_t timeout_ms = server->settings.timeout_ms;
    if (ending == RPC_TIMED_OUT)
        rpc_ask_take(server->link, "ping", ndfc_map(),
                     timeout_ms > MIN_PING_MS ? timeout_ms : MIN_PING_MS, on_pong, server);
}

ndfc_answer mcp_server_call(mcp_server *server, const char *tool, ndfc_call *call)
{
    if (server->state != MCP_READY)
        return answer_take(call, ndfc_format("Error: the tool did not run, as its server is "
                                             "down (%s).",
                                             server->error));
    open_call *open = ndfc_alloc(sizeof *open);
    *open = (open_call){server, call};
    ndfc_value *params = NDFC_MAP({"name", ndfc_text(tool)},
                                  {"arguments", ndfc_share(ndfc_get(ndfc_params(call), "args"))});
    rpc_ask_take(server->link, "tools/call", params, server->settings.timeout_ms, on_result, open);
    return ndfc_defer(call);
}
