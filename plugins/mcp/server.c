#include "plugins/mcp/server.h"

#include <stdlib.h>

#include "plugins/kit/clock.h"
#include "plugins/mcp/revisions.h"

enum {
    CHILD_PATIENCE_MS = 120 * 1000, /* npx may first have to install it */
    REMOTE_PATIENCE_MS = 30 * 1000,
    CHILD_WAIT_MS = 15 * 1000,
    REMOTE_WAIT_MS = 5000,
    CHILD_EXIT_MS = 1000,
    STEADY_MS = 60 * 1000,
    MIN_PING_MS = 5000,
};

int64_t mcp_server_patience_ms(const mcp_server *server)
{
    return rpc_is_remote(server->link) ? REMOTE_PATIENCE_MS : CHILD_PATIENCE_MS;
}

int64_t mcp_server_awaited_until(const mcp_server *server)
{
    if (server->state != MCP_STARTING)
        return 0;
    return server->started_at + (rpc_is_remote(server->link) ? REMOTE_WAIT_MS : CHILD_WAIT_MS);
}

static void on_lost(void *context, const char *why)
{
    mcp_server_fail(context, NULL, &(mcp_reply){MCP_BROKEN, .problem = why});
}

static void launch(void *context)
{
    mcp_server *server = context;
    server->restart = NULL;
    ndfc_error error;
    if (rpc_open(server->link, &error))
        opening_begin(server);
    else
        on_lost(server, error.text);
}

static void launch_after(mcp_server *server, int64_t pause_ms)
{
    ndfc_timer_cancel(server->restart);
    server->restart = ndfc_after(server->plugin, pause_ms, launch, server);
    server->started_at = kit_now(server->plugin) + pause_ms;
}

void mcp_server_set_tools_take(mcp_server *server, ndfc_value *tools)
{
    bool is_news = server->state != MCP_READY || !ndfc_equal(tools, server->tools);
    ndfc_replace_take(&server->tools, tools);
    server->state = MCP_READY;
    server->is_denied = false;
    if (is_news)
        server->changed(server->plugin);
    calls_wake(server);
}

/* Failing */

static void connect_again(mcp_server *server, const char *why, int64_t pause_ms)
{
    server->connection++;
    listing_end(server);
    rpc_close(server->link, why);
    launch_after(server, pause_ms);
}

static void mark_down(mcp_server *server, const char *method, const mcp_reply *reply)
{
    if (server->state == MCP_READY && kit_now(server->plugin) - server->started_at > STEADY_MS)
        kit_backoff_reset(&server->backoff);
    server->state = MCP_DOWN;
    server->is_denied = reply->ending == MCP_DENIED;
    /* These two have nothing to do with the request that met them. */
    bool names_method = method && !server->is_denied && reply->ending != MCP_UNREACHED;
    free(server->error);
    server->error = names_method ? ndfc_format("%s failed: %s", method, reply->problem)
                                 : ndfc_strdup(reply->problem);
    int64_t pause_ms = kit_backoff_next(&server->backoff);
    connect_again(server, server->error,
                  reply->retry_after_ms > pause_ms ? reply->retry_after_ms : pause_ms);
    calls_wake(server);
    server->changed(server->plugin);
}

void mcp_server_fail(mcp_server *server, const char *method, const mcp_reply *reply)
{
    if (reply->ending == MCP_ABANDONED)
        return;
    if (opening_end(server, reply)) {
        if (!rpc_is_remote(server->link))
            ndfc_log("%s: starting it again for the older handshake alone (%s)",
                     server->settings.name, reply->problem);
        /* A child that is still running may hold a lock or a port. */
        bool is_running = !rpc_is_remote(server->link) && reply->ending != MCP_BROKEN;
        connect_again(server, reply->problem, is_running ? CHILD_EXIT_MS : 0);
    } else if (reply->ending == MCP_STALE && server->state == MCP_READY) {
        ndfc_log("%s: connecting anew after %s", server->settings.name, reply->problem);
        server->state = MCP_RENEWING;
        connect_again(server, reply->problem, 0);
    } else {
        mark_down(server, method, reply);
    }
}

/* Checking */

static const char *ping_method(const mcp_server *server)
{
    return mcp_is_new(rpc_version(server->link)) ? "server/discover" : "ping";
}

/* An error shows that it is there as well as an answer does, and so does a plea to slow down. */
static void on_pong(void *context, const mcp_reply *reply)
{
    mcp_server *server = context;
    server->is_being_checked = false;
    if (reply->ending == MCP_TIMED_OUT)
        mcp_server_fail(server, NULL, &(mcp_reply){MCP_TIMED_OUT, .problem = "it hangs"});
    else if (reply->ending != MCP_ANSWERED && reply->ending != MCP_REFUSED && !reply->may_pass)
        mcp_server_fail(server, ping_method(server), reply);
}

void mcp_server_check(mcp_server *server)
{
    if (server->state != MCP_READY || server->is_being_checked)
        return;
    server->is_being_checked = true;
    int64_t timeout_ms = server->settings.timeout_ms;
    rpc_request ping = {ping_method(server),
                        .timeout_ms = timeout_ms > MIN_PING_MS ? timeout_ms : MIN_PING_MS};
    rpc_ask_take(server->link, ping, on_pong, server);
}

/* Starting and stopping */

void mcp_server_start(mcp_server *server, mcp_web *web, void (*changed)(ndfc_plugin *plugin))
{
    static const rpc_handlers handlers = {listing_notified, on_lost};
    const mcp_settings *settings = &server->settings;
    mcp_transport *transport =
        settings->url ? mcp_remote_new(web, settings) : mcp_piped_new(web->plugin, settings);
    server->plugin = web->plugin;
    server->changed = changed;
    server->link = rpc_new_take(web->plugin, settings->name, transport, &handlers, server);
    launch_after(server, 0);
}

void mcp_server_stop(mcp_server *server)
{
    if (!server->link)
        return;
    server->state = MCP_DOWN;
    ndfc_assign(&server->error, "the plugin stopped");
    ndfc_timer_cancel(server->restart);
    server->restart = NULL;
    opening_end(server, &(mcp_reply){MCP_ABANDONED});
    listing_end(server);
    rpc_stop(server->link, server->error);
    calls_wake(server);
}

void mcp_server_clear(mcp_server *server)
{
    mcp_server_stop(server);
    rpc_free(server->link);
    mcp_settings_clear(&server->settings);
    ndfc_free(server->tools);
    free(server->error);
}
