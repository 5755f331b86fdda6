#include "plugins/mcp/rpc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "plugins/mcp/child.h"

enum {
    METHOD_NOT_FOUND = -32601,
    QUOTED_BYTES = 200,
};

typedef struct request {
    rpc *link;
    int64_t id;
    int64_t timeout_ms;
    bool may_cancel;
    ndfc_timer *deadline;
    rpc_replied *replied;
    void *context;
    struct request *prev, *next;
} request;

struct rpc {
    ndfc_plugin *plugin;
    const char *name;
    mcp_child *child;
    const rpc_handlers *handlers;
    void *context;
    request *open;
    int64_t last_id;
    bool has_written_bad_json;
};

static void send_take(rpc *link, ndfc_value *message)
{
    ndfc_set_take(message, "jsonrpc", ndfc_text("2.0"));
    char *line = ndfc_json_write(message, NDFC_JSON_COMPACT);
    mcp_child_send(link->child, line);
    free(line);
    ndfc_free(message);
}

void rpc_notify_take(rpc *link, const char *method, ndfc_value *params)
{
    send_take(link, NDFC_MAP({"method", ndfc_text(method)}, {"params", params}));
}

static void end(request *asked, rpc_ending ending, const ndfc_value *result, const char *problem)
{
    DL_DELETE(asked->link->open, asked);
    ndfc_timer_cancel(asked->deadline);
    asked->replied(asked->context, ending, result, problem);
    free(asked);
}

static void on_deadline(void *context)
{
    request *asked = context;
    asked->deadline = NULL;
    char *problem = ndfc_format("no answer within %" PRId64 " ms", asked->timeout_ms);
    if (asked->may_cancel)
        rpc_notify_take(
            asked->link, "notifications/cancelled",
            NDFC_MAP({"requestId", ndfc_int(asked->id)}, {"reason", ndfc_text(problem)}));
    end(asked, RPC_TIMED_OUT, NULL, problem);
    free(problem);
}

void rpc_ask_take(rpc *link, const char *method, ndfc_value *params, int64_t timeout_ms,
                  rpc_replied *replied, void *context)
{
    request *asked = ndfc_alloc(sizeof *asked);
    *asked = (request){
        .link = link,
        .id = ++link->last_id,
        .timeout_ms = timeout_ms,
        .may_cancel = strcmp(method, "initialize") != 0,
        .deadline = ndfc_after(link->plugin, timeout_ms, on_deadline, asked),
        .replied = replied,
        .context = context,
    };
    DL_APPEND(link->open, asked);
    send_take(link, NDFC_MAP({"id", ndfc_int(asked->id)}, {"method", ndfc_text(method)},
                             {"params", params}));
}

/* We declare no capability, so a ping is all that a server may ask. */
static void answer_request(rpc *link, const ndfc_value *message)
{
    ndfc_value *answer = NDFC_MAP({"id", ndfc_share(ndfc_get(message, "id"))});
    if (ndfc_is(message, "method", "ping"))
        ndfc_set_take(answer, "result", ndfc_map());
    else
        ndfc_set_take(answer, "error",
                      NDFC_MAP({"code", ndfc_int(METHOD_NOT_FOUND)},
                               {"message", ndfc_text("Method not found")}));
    send_take(link, answer);
}

/* A late answer finds no request, and is dropped. */
static void read_answer(rpc *link, const ndfc_value *message)
{
    request *asked = NULL;
    int64_t id = ndfc_get_int(message, "id");
    DL_SEARCH_SCALAR(link->open, asked, id, id);
    const ndfc_value *error = ndfc_get(message, "error");
    if (asked && error)
        end(asked, RPC_REFUSED, NULL, ndfc_get_text(error, "message"));
    else if (asked)
        end(asked, RPC_ANSWERED, ndfc_get(message, "result"), "");
}

static void on_line(void *context, const char *line, size_t size)
{
    rpc *link = context;
    ndfc_value *message = NULL;
    ndfc_error error = {"not a message"};
    ndfc_json_read(line, size, &message, &error);
    if (ndfc_type_of(message) != NDFC_TYPE_MAP) {
        if (size > 0 && !link->has_written_bad_json)
            ndfc_log("%s: ignoring lines on its stdout that are not MCP, such as: %.*s (%s)",
                     link->name, (int)ndfc_text_fit(line, QUOTED_BYTES), line, error.text);
        link->has_written_bad_json |= size > 0;
    } else if (!ndfc_has(message, "method")) {
        read_answer(link, message);
    } else if (ndfc_has(message, "id")) {
        answer_request(link, message);
    } else {
        link->handlers->notified(link->context, ndfc_get_text(message, "method"));
    }
    ndfc_free(message);
}

static void on_lost(void *context, const char *why)
{
    rpc *link = context;
    link->handlers->lost(link->context, why);
}

rpc *rpc_new(ndfc_plugin *plugin, const mcp_settings *settings, const rpc_handlers *handlers,
             void *context, ndfc_error *error)
{
    static const mcp_child_handlers child_handlers = {on_line, on_lost};
    rpc *link = ndfc_alloc(sizeof *link);
    *link =
        (rpc){.plugin = plugin, .name = settings->name, .handlers = handlers, .context = context};
    link->child = mcp_child_new(ndfc_loop(plugin), settings, &child_handlers, link, error);
    if (link->child)
        return link;
    free(link);
    return NULL;
}

void rpc_free(rpc *link, const char *why)
{
    if (!link)
        return;
    request *asked = NULL;
    request *next = NULL;
    DL_FOREACH_SAFE (link->open, asked, next)
        end(asked, RPC_ABANDONED, NULL, why);
    mcp_child_free(link->child);
    free(link);
}
