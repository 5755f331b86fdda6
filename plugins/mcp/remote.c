#include "plugins/mcp/remote.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <utlist.h>

#include "plugins/kit/backoff.h"
#include "plugins/mcp/failure.h"
#include "plugins/mcp/headers.h"
#include "plugins/mcp/revisions.h"
#include "plugins/mcp/url.h"
#include "proto/prefix.h"
#include "proto/sse.h"

#define SESSION "Mcp-Session-Id"
#define LAST_EVENT "Last-Event-ID"

enum {
    NOTICE_MS = 10 * 1000, /* for a message that is no request; a request has its own deadline */
    RESUME_MS = 1000,
    MIN_RESUME_MS = 100,
    MAX_EXCHANGES = 256,
};

typedef struct remote remote;

/* One message and its response. */
typedef struct exchange {
    remote *remote;
    int64_t id;
    ndfc_value *message;
    ndfc_value *headers;
    http_transfer *transfer;
    ndfc_timer *pause; /* before its stream is resumed */
    bool is_held;      /* until the server has taken in `initialized` */
    sse_reader events;
    ndfc_buffer body; /* if that is no stream */
    struct exchange *prev, *next;
} exchange;

struct remote {
    mcp_transport transport;
    mcp_web *web;
    const mcp_settings *settings;
    char *mended_url;    /* NULL unless the server wants its last slash otherwise */
    ndfc_value *session; /* the headers that end it; NULL if there is none */
    exchange *exchanges;
    size_t count;
    exchange *greeting; /* `initialized`, which no request may overtake */
};

static bool is_method(const exchange *sent, const char *method)
{
    return ndfc_is(sent->message, "method", method);
}

static const char *url_of(const remote *self)
{
    return self->mended_url ? self->mended_url : self->settings->url;
}

static void drop(exchange *sent)
{
    remote *self = sent->remote;
    DL_DELETE(self->exchanges, sent);
    self->count--;
    if (self->greeting == sent)
        self->greeting = NULL;
    if (sent->transfer)
        http_cancel(sent->transfer);
    ndfc_timer_cancel(sent->pause);
    ndfc_free(sent->message);
    ndfc_free(sent->headers);
    sse_clear(&sent->events);
    free(sent->body.data);
    free(sent);
}

/* Sending */

static http_responded on_piece;
static http_responded on_ended;

static void start(void *context)
{
    exchange *sent = context;
    http_request request = {
        .url = url_of(sent->remote),
        .bearer = sent->remote->settings->token,
        .headers = sent->headers,
        .json = ndfc_has(sent->headers, LAST_EVENT) ? NULL : sent->message,
        .timeout_ms = sent->id ? HTTP_NO_TIMEOUT : NOTICE_MS,
        .max_bytes = MCP_MAX_MESSAGE,
        .repeatable = !is_method(sent, "tools/call"),
        .on_piece = on_piece,
    };
    sent->pause = NULL;
    sent->is_held = false;
    sent->transfer = http_send(sent->remote->web->http, &request, on_ended, sent);
}

static void post(mcp_transport *transport, const mcp_outgoing *outgoing)
{
    remote *self = (remote *)transport;
    /* A server that floods us with requests gets only some of its answers. */
    if (!outgoing->id && self->count >= MAX_EXCHANGES)
        return;
    exchange *sent = ndfc_alloc(sizeof *sent);
    *sent = (exchange){
        .remote = self,
        .id = outgoing->id,
        .message = ndfc_share(outgoing->message),
        .headers =
            headers_for(outgoing, self->session ? ndfc_get_text(self->session, SESSION) : NULL),
        .is_held = outgoing->id && self->greeting,
    };
    DL_APPEND(self->exchanges, sent);
    self->count++;
    if (is_method(sent, "notifications/initialized")) {
        self->greeting = sent;
        if (self->session)
            ndfc_replace_take(&self->session, ndfc_share(sent->headers));
    }
    if (!sent->is_held)
        start(sent);
}

/* Receiving. A handler may drop any exchange, so none is touched once a handler has run. */

static bool is_stream(const http_response *response)
{
    static const char type[] = "text/event-stream";
    return response->status == 200 &&
           has_prefix_in_any_case(http_response_header(response, "Content-Type"), type);
}

static void on_piece(void *context, const http_response *response)
{
    exchange *sent = context;
    remote *self = sent->remote;
    const char *session = http_response_header(response, SESSION);
    if (is_method(sent, "initialize") && response->status == 200 && *session) {
        ndfc_set_take(sent->headers, SESSION, ndfc_text(session));
        ndfc_replace_take(&self->session, NDFC_MAP({SESSION, ndfc_text(session)}));
    }
    if (!is_stream(response)) {
        ndfc_buffer_add(&sent->body, response->body, response->size);
        return;
    }
    ndfc_value *events = ndfc_list();
    sse_feed(&sent->events, response->body, response->size);
    for (char *data; (data = sse_next_event(&sent->events));)
        ndfc_push_take(events, ndfc_text_take(data));
    const mcp_receiver *receiver = &self->transport.receiver;
    for (size_t i = 0; i < ndfc_count(events); i++)
        receiver->on_message(receiver->context, ndfc_as_text(ndfc_at(events, i)),
                             ndfc_size(ndfc_at(events, i)));
    ndfc_free(events);
}

/* This asks for the rest of the response with a GET, and so sends no request again. */
static bool resume(exchange *sent, const http_response *response)
{
    sse_reader *events = &sent->events;
    bool was_cut = response->status == 0 ? !response->never_sent && !response->is_too_large
                                         : is_stream(response);
    if (!was_cut || !sent->id || !sent->message || !events->last_id || !*events->last_id ||
        mcp_is_new(ndfc_get_text(sent->headers, "MCP-Protocol-Version")))
        return false;
    ndfc_set_take(sent->headers, LAST_EVENT, ndfc_text(events->last_id));
    sse_restart(events);
    int64_t pause_ms = kit_retry_after(events->retry_ms) ? events->retry_ms : RESUME_MS;
    sent->pause = ndfc_after(sent->remote->web->plugin,
                             pause_ms > MIN_RESUME_MS ? pause_ms : MIN_RESUME_MS, start, sent);
    return true;
}

/* No other redirect is followed, so the token and the URL's key go nowhere else. */
static bool mend_slash(exchange *sent, const http_response *response)
{
    remote *self = sent->remote;
    bool opens = is_method(sent, "server/discover") || is_method(sent, "initialize");
    if (!opens || self->mended_url || (response->status != 307 && response->status != 308))
        return false;
    self->mended_url = url_mend_slash(url_of(self), http_response_header(response, "Location"));
    if (!self->mended_url)
        return false;
    free(ndfc_buffer_finish(&sent->body));
    start(sent);
    return true;
}

static void release_held(remote *self)
{
    for (exchange *sent = self->exchanges; sent && !self->greeting; sent = sent->next)
        if (sent->is_held)
            start(sent);
}

static void on_ended(void *context, const http_response *response)
{
    exchange *sent = context;
    remote *self = sent->remote;
    sent->transfer = NULL;
    if (resume(sent, response) || mend_slash(sent, response))
        return;

    int64_t id = sent->id;
    size_t size = sent->body.size;
    char *body = ndfc_buffer_finish(&sent->body);
    ndfc_value *json = ndfc_json(body);
    ndfc_error problem;
    mcp_reply reply = failure_of(response, sent->headers, body, ndfc_get(json, "error"), &problem);
    /* Whatever became of the GET, the request itself had arrived. */
    if (ndfc_has(sent->headers, LAST_EVENT))
        reply = (mcp_reply){MCP_BROKEN, .problem = "its response broke off, and cannot be resumed"};
    if (!reply.retry_after_ms)
        reply.retry_after_ms = kit_retry_after(sent->events.retry_ms);
    drop(sent);
    release_held(self);

    const mcp_receiver *receiver = &self->transport.receiver;
    if (id && json && response->status / 100 == 2)
        receiver->on_message(receiver->context, body, size);
    if (id)
        receiver->on_failed(receiver->context, id, &reply);
    ndfc_free(json);
    free(body);
}

/* Ending */

static void hang_up(mcp_transport *transport, int64_t id, bool is_late)
{
    exchange *sent = NULL;
    DL_SEARCH_SCALAR(((remote *)transport)->exchanges, sent, id, id);
    if (!sent)
        return;
    if (is_late && sent->transfer) {
        http_time_out(sent->transfer);
        sent->transfer = NULL;
    }
    drop(sent);
}

void mcp_web_leave(mcp_web *web)
{
    web->is_leaving = true;
    if (web->ending_sessions == 0)
        ndfc_leave(web->plugin);
}

static void on_session_ended(void *context, const http_response *response)
{
    (void)response;
    mcp_web *web = context;
    web->ending_sessions--;
    if (web->is_leaving)
        mcp_web_leave(web);
}

/* A session in which a tool is still running is left for the server to end. */
static void end_session(mcp_transport *transport)
{
    remote *self = (remote *)transport;
    if (self->greeting)
        drop(self->greeting);
    bool is_in_use = false;
    for (const exchange *sent = self->exchanges; sent; sent = sent->next)
        is_in_use |= sent->id != 0;
    if (self->session && !is_in_use) {
        http_request request = {
            .url = url_of(self),
            .method = "DELETE",
            .bearer = self->settings->token,
            .headers = self->session,
            .timeout_ms = NOTICE_MS,
        };
        self->web->ending_sessions++;
        http_send(self->web->http, &request, on_session_ended, self->web);
    }
    ndfc_replace_take(&self->session, NULL);
    if (!is_in_use)
        ndfc_assign(&self->mended_url, NULL);
}

static void free_remote(mcp_transport *transport)
{
    remote *self = (remote *)transport;
    exchange *sent = NULL;
    exchange *next = NULL;
    DL_FOREACH_SAFE (self->exchanges, sent, next)
        drop(sent);
    ndfc_free(self->session);
    free(self->mended_url);
    free(self);
}

/* Each request connects by itself. */
static bool open_nothing(mcp_transport *transport, ndfc_error *error)
{
    (void)transport, (void)error;
    return true;
}

mcp_transport *mcp_remote_new(mcp_web *web, const mcp_settings *settings)
{
    remote *self = ndfc_alloc(sizeof *self);
    *self = (remote){
        .transport = {open_nothing, post, hang_up, end_session, free_remote, .is_remote = true},
        .web = web,
        .settings = settings,
    };
    return &self->transport;
}
