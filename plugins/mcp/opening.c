#include "plugins/mcp/opening.h"

#include <stdlib.h>

#include "plugins/mcp/revisions.h"
#include "plugins/mcp/server.h"

#define PLAIN_VERSION "2025-06-18"

enum {
    SILENCE_MS = 1000, /* after which a child is taken to ignore the probe */
    SECOND_PROBE_MS = 15 * 1000,
    INVALID_REQUEST = -32600, /* JSON-RPC's, with "method not found" between the two */
    INVALID_PARAMS = -32602,
};

static const char *const older_versions[] = {MCP_OLDER};

static void stop_nudging(mcp_opening *opening)
{
    ndfc_timer_cancel(opening->nudge);
    opening->nudge = NULL;
}

/* Whether the failure says nothing about what the server speaks. */
static bool is_outage(const mcp_reply *reply)
{
    return reply->ending == MCP_ABANDONED || reply->ending == MCP_UNREACHED ||
           reply->ending == MCP_DENIED || reply->may_pass || reply->retry_after_ms;
}

bool opening_end(mcp_server *server, const mcp_reply *reply)
{
    mcp_opening *opening = &server->opening;
    stop_nudging(opening);
    if (!opening->is_under_way)
        return false;
    opening->is_under_way = false;
    if (is_outage(reply))
        return false;
    bool is_away = rpc_is_remote(server->link) &&
                   (reply->ending == MCP_BROKEN || reply->ending == MCP_TIMED_OUT);
    opening->older_version = opening->older_version || is_away ? NULL : PLAIN_VERSION;
    return opening->older_version != NULL;
}

static void succeed(mcp_server *server, const char *older_version, const ndfc_value *result)
{
    server->opening = (mcp_opening){.older_version = older_version};
    listing_begin(server, ndfc_get(result, "capabilities"));
}

/* The server has named its versions, so there is nothing more to try. */
static void fail_over_version(mcp_server *server, const char *spoken)
{
    ndfc_error why;
    ndfc_fail(&why, "it speaks MCP \"%s\", and this plugin %s", spoken, MCP_NEW);
    server->opening = (mcp_opening){0};
    mcp_server_fail(server, NULL, &(mcp_reply){MCP_REFUSED, .problem = why.text});
}

/* The older revisions */

static void probe(mcp_server *server, int64_t timeout_ms);

static bool is_unsupported_version(const mcp_reply *reply)
{
    return ndfc_get_int(reply->error, "code") == MCP_UNSUPPORTED_VERSION;
}

/* Whether `initialize` may have been refused by a server that has only the new revision. */
static bool may_be_new(const mcp_opening *opening, const mcp_reply *reply)
{
    int64_t code = ndfc_get_int(reply->error, "code");
    bool is_not_understood = code >= INVALID_PARAMS && code <= INVALID_REQUEST;
    return opening->was_probe_lost || is_unsupported_version(reply) ||
           (opening->older_version && is_not_understood);
}

static void on_initialized(void *context, const mcp_reply *reply)
{
    mcp_server *server = context;
    mcp_opening *opening = &server->opening;
    stop_nudging(opening);
    if (reply->error && !is_outage(reply) && may_be_new(opening, reply)) {
        probe(server, SECOND_PROBE_MS);
        return;
    }
    if (reply->ending != MCP_ANSWERED) {
        mcp_server_fail(server, "initialize", reply);
        return;
    }
    for (size_t i = 0; i < NDFC_COUNT(older_versions); i++) {
        if (ndfc_is(reply->result, "protocolVersion", older_versions[i])) {
            rpc_set_version(server->link, older_versions[i]);
            rpc_notify_take(server->link, "notifications/initialized", ndfc_map());
            succeed(server, older_versions[i], reply->result);
            return;
        }
    }
    fail_over_version(server, ndfc_get_text(reply->result, "protocolVersion"));
}

static void ignore_reply(void *context, const mcp_reply *reply)
{
    (void)context, (void)reply;
}

/* The Python SDK's early releases break down at the probe, yet exit only when another line comes.
 * A ping is the one request that is allowed before `initialize` has been answered. */
static void nudge(void *context)
{
    mcp_server *server = context;
    rpc_ask_take(server->link, (rpc_request){"ping", .timeout_ms = SILENCE_MS}, ignore_reply, NULL);
    server->opening.nudge = ndfc_after(server->plugin, SILENCE_MS, nudge, server);
}

static void initialize(mcp_server *server)
{
    mcp_opening *opening = &server->opening;
    opening->has_asked_older = true;
    const char *version = opening->older_version ? opening->older_version : older_versions[0];
    ndfc_value *params = NDFC_MAP({"protocolVersion", ndfc_text(version)},
                                  {"capabilities", ndfc_map()}, {"clientInfo", rpc_client_info()});
    rpc_set_version(server->link, "");
    rpc_ask_take(server->link, (rpc_request){"initialize", params, mcp_server_patience_ms(server)},
                 on_initialized, server);
    if (opening->was_probe_lost && !rpc_is_remote(server->link))
        opening->nudge = ndfc_after(server->plugin, SILENCE_MS, nudge, server);
}

/* The new revision */

static bool holds_older(const ndfc_value *versions)
{
    for (size_t i = 0; i < NDFC_COUNT(older_versions); i++)
        if (ndfc_holds_text(versions, older_versions[i]))
            return true;
    return false;
}

static void on_discovered(void *context, const mcp_reply *reply)
{
    mcp_server *server = context;
    const ndfc_value *versions = is_unsupported_version(reply)
                                     ? ndfc_get(ndfc_get(reply->error, "data"), "supported")
                                     : ndfc_get(reply->result, "supportedVersions");
    if (reply->ending == MCP_ANSWERED && ndfc_holds_text(versions, MCP_NEW)) {
        succeed(server, NULL, reply->result);
    } else if (ndfc_count(versions) && !holds_older(versions)) {
        char *spoken = ndfc_text_join(versions, ", ");
        fail_over_version(server, spoken);
        free(spoken);
    } else if (server->opening.has_asked_older && reply->ending == MCP_ANSWERED) {
        mcp_server_fail(
            server, NULL,
            &(mcp_reply){MCP_REFUSED, .problem = "it accepts no revision of MCP that we offer"});
    } else if (server->opening.has_asked_older || is_outage(reply)) {
        mcp_server_fail(server, "server/discover", reply);
    } else {
        server->opening.was_probe_lost =
            reply->ending == MCP_TIMED_OUT || reply->ending == MCP_BROKEN;
        initialize(server);
    }
}

static void probe(mcp_server *server, int64_t timeout_ms)
{
    rpc_set_version(server->link, MCP_NEW);
    rpc_ask_take(server->link, (rpc_request){"server/discover", .timeout_ms = timeout_ms},
                 on_discovered, server);
}

void opening_begin(mcp_server *server)
{
    mcp_opening *opening = &server->opening;
    bool is_plain = server->connection == 0 && !server->settings.probes;
    *opening = (mcp_opening){.is_under_way = true,
                             .older_version = is_plain ? PLAIN_VERSION : opening->older_version};
    if (opening->older_version)
        initialize(server);
    else
        probe(server, rpc_is_remote(server->link) ? mcp_server_patience_ms(server) : SILENCE_MS);
}
