#include "plugins/mcp/listing.h"

#include <string.h>

#include "plugins/kit/clock.h"
#include "plugins/mcp/headers.h"
#include "plugins/mcp/revisions.h"
#include "plugins/mcp/server.h"

enum {
    MAX_TOOLS = 1000,
    MAX_PAGES = 1000,
    MIN_LIFE_MS = 60 * 1000, /* of a list */
    STEADY_MS = 30 * 1000,
};

static bool speaks_new(const mcp_server *server)
{
    return mcp_is_new(rpc_version(server->link));
}

/* Reading */

static rpc_replied on_page;

static void ask_page_take(mcp_server *server, ndfc_value *params)
{
    rpc_ask_take(server->link, (rpc_request){"tools/list", params, mcp_server_patience_ms(server)},
                 on_page, server);
}

static void read_list(mcp_server *server)
{
    mcp_listing *listing = &server->listing;
    ndfc_replace_take(&listing->listed, ndfc_list());
    listing->pages = 0;
    listing->is_stale = false;
    ask_page_take(server, NULL);
}

static void refresh(mcp_server *server)
{
    server->listing.is_stale = true;
    if (server->state == MCP_READY && !server->listing.listed)
        read_list(server);
}

static void add_tool(mcp_server *server, const ndfc_value *tool)
{
    ndfc_error error;
    if (rpc_is_remote(server->link) && speaks_new(server) &&
        !headers_check_marks(ndfc_get(tool, "inputSchema"), &error))
        ndfc_log("%s: leaving out %.200s, whose %s", server->settings.name,
                 ndfc_get_text(tool, "name"), error.text);
    else
        ndfc_push(server->listing.listed, tool);
}

static void finish_list(mcp_server *server, const ndfc_value *life)
{
    mcp_listing *listing = &server->listing;
    int64_t life_ms = kit_retry_after(ndfc_as_int(life));
    listing->expires_at =
        life ? kit_now(server->plugin) + (life_ms > MIN_LIFE_MS ? life_ms : MIN_LIFE_MS) : 0;
    ndfc_value *tools = listing->listed;
    listing->listed = NULL;
    mcp_server_set_tools_take(server, tools);
    if (listing->is_stale)
        refresh(server);
}

static void on_page(void *context, const mcp_reply *reply)
{
    mcp_server *server = context;
    if (reply->ending != MCP_ANSWERED) {
        mcp_server_fail(server, "tools/list", reply);
        return;
    }
    const ndfc_value *tools = ndfc_get(reply->result, "tools");
    if (ndfc_count(server->listing.listed) + ndfc_count(tools) > MAX_TOOLS ||
        ++server->listing.pages > MAX_PAGES) {
        mcp_server_fail(server, NULL,
                        &(mcp_reply){MCP_REFUSED, .problem = "it lists over 1,000 tools or pages"});
        return;
    }
    for (size_t i = 0; i < ndfc_count(tools); i++)
        add_tool(server, ndfc_at(tools, i));

    /* Older servers may end with an empty cursor. In the new revision it is one like any other. */
    const ndfc_value *cursor = ndfc_get(reply->result, "nextCursor");
    if (*ndfc_as_text(cursor) || (cursor && speaks_new(server)))
        ask_page_take(server, NDFC_MAP({"cursor", ndfc_share(cursor)}));
    else
        finish_list(server, ndfc_get(reply->result, "ttlMs"));
}

void listing_refresh_if_expired(mcp_server *server)
{
    const mcp_listing *listing = &server->listing;
    if (listing->expires_at && !listing->listed && kit_now(server->plugin) > listing->expires_at)
        refresh(server);
}

/* Listening */

/* A change from before a subscription was acknowledged has not been announced. */
void listing_notified(void *context, const char *method)
{
    if (strcmp(method, "notifications/tools/list_changed") == 0 ||
        strcmp(method, "notifications/subscriptions/acknowledged") == 0)
        refresh(context);
}

static rpc_replied on_stream_ended;

static void start_listening(mcp_server *server)
{
    rpc_request request = {0};
    if (speaks_new(server)) {
        request.method = "subscriptions/listen";
        request.params =
            NDFC_MAP({"notifications", NDFC_MAP({"toolsListChanged", ndfc_bool(true)})});
    }
    server->listing.listening_since = kit_now(server->plugin);
    rpc_ask_take(server->link, request, on_stream_ended, server);
}

/* Reading the list finds what was missed meanwhile, and also whether the server is still there. */
static void listen_again(void *context)
{
    mcp_server *server = context;
    server->listing.pause = NULL;
    start_listening(server);
    refresh(server);
}

/* A server need not offer the stream, and says so with all sorts of errors, 404 among them. */
static void on_stream_ended(void *context, const mcp_reply *reply)
{
    mcp_server *server = context;
    mcp_listing *listing = &server->listing;
    if (reply->ending != MCP_ANSWERED && reply->ending != MCP_BROKEN &&
        reply->ending != MCP_UNREACHED && !reply->may_pass)
        return;
    if (kit_now(server->plugin) - listing->listening_since > STEADY_MS)
        kit_backoff_reset(&listing->backoff);
    int64_t pause_ms = kit_backoff_next(&listing->backoff);
    pause_ms = reply->retry_after_ms > pause_ms ? reply->retry_after_ms : pause_ms;
    listing->pause = ndfc_after(server->plugin, pause_ms, listen_again, server);
}

void listing_begin(mcp_server *server, const ndfc_value *capabilities)
{
    if (!ndfc_has(capabilities, "tools")) {
        mcp_server_set_tools_take(server, NULL);
        return;
    }
    /* Older servers announce changes whether or not they have promised to. */
    if (!speaks_new(server) || ndfc_get_bool(ndfc_get(capabilities, "tools"), "listChanged"))
        start_listening(server);
    read_list(server);
}

void listing_end(mcp_server *server)
{
    mcp_listing *listing = &server->listing;
    ndfc_free(listing->listed);
    ndfc_timer_cancel(listing->pause);
    *listing = (mcp_listing){.backoff = listing->backoff};
}
