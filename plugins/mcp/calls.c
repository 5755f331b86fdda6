#include "plugins/mcp/calls.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "plugins/kit/clock.h"
#include "plugins/mcp/files.h"
#include "plugins/mcp/server.h"
#include "plugins/mcp/tools.h"
#include "proto/secret.h"

struct mcp_call {
    mcp_server *server;
    ndfc_call *call;
    ndfc_value *params;
    int64_t deadline;
    int64_t connection; /* that it was sent on */
    bool was_turned_away;
    bool has_begun; /* the server has asked us to come back */
    kit_backoff backoff;
    ndfc_timer *pause; /* while it is in the server's `waiting` */
    mcp_call *prev, *next;
};

/* Answering the host */

static size_t most_chars(const mcp_call *open)
{
    return (size_t)ndfc_get_int(ndfc_config(open->server->plugin), "max_result_chars");
}

static void finish_take(mcp_call *open, char *text)
{
    ndfc_change_take(open->call, "result", ndfc_text_take(text));
    ndfc_success(open->call);
    ndfc_free(open->params);
    free(open);
}

static void fail(mcp_call *open, const char *problem, bool may_have_run)
{
    finish_take(open,
                ndfc_format("Error: %.*s%s", (int)ndfc_text_fit(problem, most_chars(open)), problem,
                            may_have_run || open->has_begun ? ". The tool may have run." : ""));
}

static void fail_late(mcp_call *open, bool may_have_run)
{
    ndfc_error problem;
    ndfc_fail(&problem, "no answer within %" PRId64 " ms", open->server->settings.timeout_ms);
    fail(open, problem.text, may_have_run);
}

static void fail_unsent(mcp_call *open, const char *why)
{
    if (open->has_begun)
        fail(open, why, true);
    else
        finish_take(open,
                    ndfc_format("Error: the tool did not run, as its server is down (%s).", why));
}

static void succeed(mcp_call *open, const ndfc_value *result)
{
    mcp_files files = open->server->settings.attachments ? files_of(result) : (mcp_files){0};
    ndfc_value *safe = secret_redact_value(result);
    char *text = tools_result_text(safe, most_chars(open));
    ndfc_free(safe);
    if (files.attachments)
        ndfc_change_take(open->call, "attachments", files.attachments);
    if (files.left_out) {
        char *whole =
            ndfc_format("%s\n[%zu of the files cannot be sent: too many, too large or unreadable]",
                        text, files.left_out);
        free(text);
        text = whole;
    }
    finish_take(open, text);
}

/* Sending */

static rpc_replied on_reply;
static void proceed(mcp_call *open);

static int64_t time_left_ms(const mcp_call *open)
{
    return open->deadline - kit_now(open->server->plugin);
}

static void on_pause_over(void *context)
{
    mcp_call *open = context;
    DL_DELETE(open->server->waiting, open);
    proceed(open);
}

static void wait_for(mcp_call *open, int64_t pause_ms)
{
    int64_t left_ms = time_left_ms(open) > 0 ? time_left_ms(open) : 0;
    DL_APPEND(open->server->waiting, open);
    open->pause = ndfc_after(open->server->plugin, pause_ms < left_ms ? pause_ms : left_ms,
                             on_pause_over, open);
}

static void proceed(mcp_call *open)
{
    mcp_server *server = open->server;
    if (server->state != MCP_READY && server->state != MCP_RENEWING) {
        fail_unsent(open, server->error);
    } else if (time_left_ms(open) <= 0) {
        fail_late(open, false);
    } else if (server->state == MCP_RENEWING) {
        wait_for(open, time_left_ms(open));
    } else {
        const ndfc_value *tool =
            ndfc_find(server->tools, "name", ndfc_get_text(open->params, "name"));
        open->connection = server->connection;
        rpc_ask_take(server->link,
                     (rpc_request){"tools/call", ndfc_copy(open->params), time_left_ms(open),
                                   ndfc_get(tool, "inputSchema")},
                     on_reply, open);
    }
}

void calls_wake(mcp_server *server)
{
    mcp_call *open = NULL;
    mcp_call *next = NULL;
    DL_FOREACH_SAFE (server->waiting, open, next) {
        ndfc_timer_cancel(open->pause);
        on_pause_over(open);
    }
}

ndfc_answer calls_begin(mcp_server *server, const char *tool, ndfc_call *call)
{
    mcp_call *open = ndfc_alloc(sizeof *open);
    *open = (mcp_call){
        .server = server,
        .call = call,
        .params = NDFC_MAP({"name", ndfc_text(tool)},
                           {"arguments", ndfc_share(ndfc_get(ndfc_params(call), "args"))}),
        .deadline = kit_now(server->plugin) + server->settings.timeout_ms,
    };
    proceed(open);
    return ndfc_defer(call);
}

/* The server's reply */

/* We declare no capability, so a server may only hand us its state to come back with. */
static void read_result(mcp_call *open, const ndfc_value *result)
{
    const ndfc_value *state = ndfc_get(result, "requestState");
    if (!ndfc_get(result, "resultType") || ndfc_is(result, "resultType", "complete")) {
        succeed(open, result);
    } else if (!ndfc_is(result, "resultType", "input_required")) {
        fail(open, "its result is of an unknown type", true);
    } else if (!state || ndfc_count(ndfc_get(result, "inputRequests"))) {
        fail(open, "the tool did not finish, as it asks for input that this host cannot give",
             false);
    } else {
        open->has_begun = true;
        ndfc_set(open->params, "requestState", state);
        wait_for(open, kit_backoff_next(&open->backoff));
    }
}

static void read_failure(mcp_call *open, const mcp_reply *reply)
{
    if (reply->ending == MCP_TIMED_OUT)
        fail_late(open, true);
    else if (reply->ending == MCP_UNREACHED)
        fail_unsent(open, reply->problem);
    else
        fail(open, reply->problem, reply->ending == MCP_BROKEN || reply->ending == MCP_ABANDONED);
}

static void on_reply(void *context, const mcp_reply *reply)
{
    mcp_call *open = context;
    mcp_server *server = open->server;
    bool is_current = open->connection == server->connection && server->state == MCP_READY;
    if (reply->ending == MCP_STALE && !open->was_turned_away) {
        open->was_turned_away = true;
        if (is_current)
            mcp_server_fail(server, "tools/call", reply);
        proceed(open);
        return;
    }
    if (reply->ending == MCP_ANSWERED)
        read_result(open, reply->result);
    else
        read_failure(open, reply);

    /* One slow or failing tool is no reason to give up a server, but a failing ping is. */
    if (is_current && (reply->ending == MCP_ANSWERED || reply->ending == MCP_REFUSED))
        listing_refresh_if_expired(server);
    else if (is_current && !reply->may_pass)
        mcp_server_check(server);
}
