#include "plugins/mcp/rpc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "plugins/mcp/revisions.h"
#include "proto/secret.h"

#define META "io.modelcontextprotocol/"

enum {
    QUOTED_BYTES = 200,
};

typedef struct open_request {
    rpc *link;
    int64_t id;
    int64_t timeout_ms;
    bool calls_tool;
    bool is_cancelled_in_words;
    ndfc_timer *deadline;
    rpc_replied *replied;
    void *context;
    struct open_request *prev, *next;
} open_request;

struct rpc {
    ndfc_plugin *plugin;
    const char *name;
    mcp_transport *transport;
    const char *version;
    const rpc_handlers *handlers;
    void *context;
    open_request *open;
    int64_t last_id;
    bool has_written_bad_json;
};

/* Sending */

static void send_take(rpc *link, int64_t id, ndfc_value *message, const ndfc_value *schema)
{
    if (message)
        ndfc_set_take(message, "jsonrpc", ndfc_text("2.0"));
    link->transport->send(link->transport, &(mcp_outgoing){id, message, link->version, schema});
    ndfc_free(message);
}

void rpc_notify_take(rpc *link, const char *method, ndfc_value *params)
{
    send_take(link, 0, NDFC_MAP({"method", ndfc_text(method)}, {"params", params}), NULL);
}

static void end(open_request *asked, const mcp_reply *reply)
{
    mcp_transport *transport = asked->link->transport;
    DL_DELETE(asked->link->open, asked);
    ndfc_timer_cancel(asked->deadline);
    transport->hang_up(transport, asked->id, reply->ending == MCP_TIMED_OUT);
    asked->replied(asked->context, reply);
    free(asked);
}

static void on_deadline(void *context)
{
    open_request *asked = context;
    asked->deadline = NULL;
    char *problem = ndfc_format("no answer within %" PRId64 " ms", asked->timeout_ms);
    if (asked->is_cancelled_in_words)
        rpc_notify_take(
            asked->link, "notifications/cancelled",
            NDFC_MAP({"requestId", ndfc_int(asked->id)}, {"reason", ndfc_text(problem)}));
    end(asked, &(mcp_reply){MCP_TIMED_OUT, .problem = problem});
    free(problem);
}

ndfc_value *rpc_client_info(void)
{
    return NDFC_MAP({"name", ndfc_text("ndfc-host")}, {"version", ndfc_text(NDFC_VERSION)});
}

static ndfc_value *message_for_take(const rpc *link, int64_t id, const char *method,
                                    ndfc_value *params)
{
    params = params ? params : ndfc_map();
    if (mcp_is_new(link->version))
        ndfc_set_take(params, "_meta",
                      NDFC_MAP({META "protocolVersion", ndfc_text(link->version)},
                               {META "clientInfo", rpc_client_info()},
                               {META "clientCapabilities", ndfc_map()}));
    return NDFC_MAP({"id", ndfc_int(id)}, {"method", ndfc_text(method)}, {"params", params});
}

void rpc_ask_take(rpc *link, rpc_request request, rpc_replied *replied, void *context)
{
    bool calls_tool = request.method && strcmp(request.method, "tools/call") == 0;
    bool is_cancelled_by_hanging_up = rpc_is_remote(link) && mcp_is_new(link->version);
    open_request *asked = ndfc_alloc(sizeof *asked);
    *asked = (open_request){
        .link = link,
        .id = ++link->last_id,
        .timeout_ms = request.timeout_ms,
        .calls_tool = calls_tool,
        .is_cancelled_in_words = calls_tool && !is_cancelled_by_hanging_up,
        .replied = replied,
        .context = context,
    };
    if (request.timeout_ms)
        asked->deadline = ndfc_after(link->plugin, request.timeout_ms, on_deadline, asked);
    DL_APPEND(link->open, asked);
    ndfc_value *message =
        request.method ? message_for_take(link, asked->id, request.method, request.params) : NULL;
    send_take(link, asked->id, message, request.schema);
}

/* Receiving */

/* We declare no capability, so a ping is all that a server may ask. */
static void answer_request(rpc *link, const ndfc_value *message)
{
    ndfc_value *answer = NDFC_MAP({"id", ndfc_share(ndfc_get(message, "id"))});
    if (ndfc_is(message, "method", "ping"))
        ndfc_set_take(answer, "result", ndfc_map());
    else
        ndfc_set_take(answer, "error",
                      NDFC_MAP({"code", ndfc_int(MCP_METHOD_NOT_FOUND)},
                               {"message", ndfc_text("Method not found")}));
    send_take(link, 0, answer, NULL);
}

/* A late reply finds no request, and is dropped. */
static void on_reply(void *context, int64_t id, const mcp_reply *reply)
{
    rpc *link = context;
    open_request *asked = NULL;
    DL_SEARCH_SCALAR(link->open, asked, id, id);
    if (asked)
        end(asked, reply);
}

static void read_answer(rpc *link, const ndfc_value *message)
{
    const ndfc_value *error = ndfc_get(message, "error");
    char *problem = secret_redact(ndfc_get_text(error, "message"));
    on_reply(link, ndfc_get_int(message, "id"),
             &(mcp_reply){error ? MCP_REFUSED : MCP_ANSWERED, ndfc_get(message, "result"), error,
                          problem});
    free(problem);
}

static void read_message(rpc *link, const ndfc_value *message)
{
    if (!ndfc_has(message, "method"))
        read_answer(link, message);
    else if (ndfc_has(message, "id"))
        answer_request(link, message);
    else
        link->handlers->notified(link->context, ndfc_get_text(message, "method"));
}

static void complain(rpc *link, const char *text, const char *problem)
{
    if (!*text || link->has_written_bad_json)
        return;
    link->has_written_bad_json = true;
    char *safe = secret_redact(text);
    ndfc_log("%s: ignoring %s that are not MCP, such as: %.*s (%s)", link->name,
             rpc_is_remote(link) ? "events" : "lines on its stdout",
             (int)ndfc_text_fit(safe, QUOTED_BYTES), safe, problem);
    free(safe);
}

static void on_message(void *context, const char *text, size_t size)
{
    rpc *link = context;
    ndfc_value *message = NULL;
    ndfc_error error = {"not a message"};
    ndfc_json_read(text, size, &message, &error);
    if (ndfc_type_of(message) == NDFC_TYPE_MAP) {
        read_message(link, message);
    } else if (ndfc_has(ndfc_at(message, 0), "jsonrpc")) { /* 2025-03-26 allows a batch. */
        for (size_t i = 0; i < ndfc_count(message); i++)
            read_message(link, ndfc_at(message, i));
    } else {
        complain(link, text, error.text);
    }
    ndfc_free(message);
}

static void on_lost(void *context, const char *why)
{
    rpc *link = context;
    link->handlers->lost(link->context, why);
}

/* The link */

rpc *rpc_new_take(ndfc_plugin *plugin, const char *name, mcp_transport *transport,
                  const rpc_handlers *handlers, void *context)
{
    rpc *link = ndfc_alloc(sizeof *link);
    *link = (rpc){plugin, name, transport, .version = "", .handlers = handlers, .context = context};
    transport->receiver = (mcp_receiver){on_message, on_reply, on_lost, link};
    return link;
}

void rpc_free(rpc *link)
{
    if (!link)
        return;
    link->transport->free(link->transport);
    free(link);
}

bool rpc_open(rpc *link, ndfc_error *error)
{
    link->has_written_bad_json = false;
    return link->transport->open(link->transport, error);
}

static void disconnect(rpc *link, const char *why, bool spares_tools)
{
    open_request *asked = NULL;
    open_request *next = NULL;
    DL_FOREACH_SAFE (link->open, asked, next)
        if (!spares_tools || !asked->calls_tool)
            end(asked, &(mcp_reply){MCP_ABANDONED, .problem = why});
    link->transport->close(link->transport);
}

void rpc_close(rpc *link, const char *why)
{
    disconnect(link, why, rpc_is_remote(link));
}

void rpc_stop(rpc *link, const char *why)
{
    disconnect(link, why, false);
}

void rpc_set_version(rpc *link, const char *version)
{
    link->version = version;
}

const char *rpc_version(const rpc *link)
{
    return link->version;
}

bool rpc_is_remote(const rpc *link)
{
    return link->transport->is_remote;
}
