#include "plugins/onebot/clients.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <microhttpd.h>
#include <utlist.h>

#include "plugins/kit/address.h"
#include "plugins/onebot/outgoing.h"
#include "plugins/onebot/websocket.h"

typedef struct open_action {
    int64_t echo;
    int64_t deadline;
    kit_piece *piece;
    struct open_action *prev, *next;
} open_action;

typedef struct client {
    clients *all;
    websocket *socket;
    int64_t account;
    bool takes_actions;
    bool has_sent_bad_json;
    open_action *actions; /* oldest first */
    ndfc_timer *timer;    /* never later than the oldest action's deadline */
    struct client *prev, *next;
} client;

struct clients {
    ndfc_plugin *plugin;
    websocket_server *server;
    clients_on_event *on_event;
    void *context;
    int64_t timeout_ms;
    int64_t last_echo;
    const char *last_refusal;
    client *connected; /* newest first */
};

static int64_t now_ms(const clients *all)
{
    return (int64_t)uv_now(ndfc_loop(all->plugin));
}

/* Actions */

static kit_piece *close_action(client *self, open_action *action)
{
    kit_piece *piece = action->piece;
    DL_DELETE(self->actions, action);
    free(action);
    return piece;
}

static void on_deadline(void *context)
{
    client *self = context;
    int64_t now = now_ms(self->all);
    while (self->actions && self->actions->deadline <= now)
        kit_piece_unknown(close_action(self, self->actions),
                          "the OneBot client did not answer within send_timeout_ms");
    self->timer = NULL;
    if (self->actions)
        self->timer =
            ndfc_after(self->all->plugin, self->actions->deadline - now, on_deadline, self);
}

void clients_send_take(clients *all, int64_t account, ndfc_value *action, kit_piece *piece)
{
    client *self = all->connected;
    while (self && !(self->account == account && self->takes_actions))
        self = self->next;
    if (!self) {
        ndfc_free(action);
        kit_piece_failed(piece, 0, "this QQ account is not connected");
        return;
    }
    open_action *open = ndfc_alloc(sizeof *open);
    *open = (open_action){++all->last_echo, now_ms(all) + all->timeout_ms, piece};
    DL_APPEND(self->actions, open);
    if (!self->timer)
        self->timer = ndfc_after(all->plugin, all->timeout_ms, on_deadline, self);

    ndfc_set_take(action, "echo", ndfc_textf("%" PRId64, open->echo));
    char *json = ndfc_json_write(action, NDFC_JSON_COMPACT);
    websocket_send(self->socket, json);
    free(json);
    ndfc_free(action);
}

static void read_answer(client *self, const ndfc_value *answer)
{
    open_action *action = NULL;
    int64_t echo = qq_number(ndfc_get(answer, "echo"));
    DL_SEARCH_SCALAR(self->actions, action, echo, echo);
    if (!action)
        return;
    kit_piece *piece = close_action(self, action);
    const ndfc_value *id = ndfc_get(ndfc_get(answer, "data"), "message_id");
    char *text = NULL;
    switch (outgoing_status_of(answer)) {
    case OUTGOING_SENT:
        text = id ? ndfc_format("%" PRId64, qq_number(id)) : NULL;
        kit_piece_sent(piece, text);
        break;
    case OUTGOING_REJECTED:
        text = outgoing_error(answer);
        kit_piece_rejected(piece, text);
        break;
    case OUTGOING_UNKNOWN:
        text = outgoing_error(answer);
        kit_piece_unknown(piece, text);
        break;
    }
    free(text);
}

static void receive(void *owner, const char *data, size_t size)
{
    client *self = owner;
    ndfc_value *frame = NULL;
    ndfc_error error;
    bool is_json = ndfc_json_read(data, size, &frame, &error);
    if (!is_json && !self->has_sent_bad_json)
        ndfc_log("account %" PRId64 ": ignoring what cannot be read: %s", self->account,
                 error.text);
    self->has_sent_bad_json = !is_json;
    if (ndfc_has(frame, "post_type"))
        self->all->on_event(self->all->context, self->account, frame);
    else
        read_answer(self, frame);
    ndfc_free(frame);
}

/* Connecting and disconnecting */

static void report_connected(clients *all)
{
    ndfc_buffer accounts = {0};
    client *each = NULL;
    DL_FOREACH (all->connected, each)
        ndfc_buffer_printf(&accounts, "%s%" PRId64 "%s", accounts.size ? ", " : "", each->account,
                           each->takes_actions ? "" : " (events only)");
    ndfc_report(all->plugin, "ok", "connected: %s", accounts.data);
    free(accounts.data);
}

/* A client redials every few seconds, so a repeated refusal is logged only once. */
static unsigned refuse(clients *all, unsigned status, const char *why)
{
    bool is_token = status == MHD_HTTP_UNAUTHORIZED || status == MHD_HTTP_FORBIDDEN;
    if (!all->connected)
        ndfc_report(all->plugin, is_token ? "unauthorized" : "down", "refused a client: %s", why);
    else if (why != all->last_refusal)
        ndfc_log("refused a client: %s", why);
    all->last_refusal = why;
    return status;
}

/* 0 if X-Self-ID holds no account's number. */
static int64_t account_of(const handshake *request)
{
    int64_t account = 0;
    const char *rest = qq_number_read(handshake_header(request, "X-Self-ID"), &account);
    return rest && !*rest && account > 0 ? account : 0;
}

static unsigned check(void *context, const handshake *request)
{
    clients *all = context;
    const char *token = ndfc_secret(all->plugin, "token");
    const char *shown = handshake_header(request, "Authorization");
    if (*token && !*shown)
        return refuse(all, MHD_HTTP_UNAUTHORIZED, "it sent no token");
    if (*token && !kit_bearer_matches(shown, token))
        return refuse(all, MHD_HTTP_UNAUTHORIZED, "its token is wrong");
    const char *path = request->path;
    if (strcmp(path, "/ws") != 0 && strncmp(path, "/ws/", strlen("/ws/")) != 0)
        return refuse(all, MHD_HTTP_NOT_FOUND, "its address must end in /ws");
    /* A web page cannot set this header, so none can reach a listener that has no token. */
    if (!account_of(request))
        return refuse(all, MHD_HTTP_BAD_REQUEST, "it sent no number in X-Self-ID");
    return 0;
}

static void *add_client(void *context, websocket *socket, const handshake *request)
{
    clients *all = context;
    client *self = ndfc_alloc(sizeof *self);
    *self = (client){.all = all, .socket = socket, .account = account_of(request)};
    self->takes_actions = strcasecmp(handshake_header(request, "X-Client-Role"), "Event") != 0;
    DL_PREPEND(all->connected, self);
    report_connected(all);
    return self;
}

static void on_lost(void *owner, const char *why)
{
    client *self = owner;
    clients *all = self->all;
    DL_DELETE(all->connected, self);
    if (all->connected) {
        ndfc_log("lost account %" PRId64 ": %s", self->account, why);
        report_connected(all);
    } else {
        ndfc_report(all->plugin, "down", "lost account %" PRId64 ": %s", self->account, why);
    }
    while (self->actions)
        kit_piece_unknown(close_action(self, self->actions),
                          "the connection ended before the OneBot client answered");
    ndfc_timer_cancel(self->timer);
    free(self);
}

clients *clients_new(ndfc_plugin *plugin, clients_on_event *on_event, void *context,
                     ndfc_error *error)
{
    static const websocket_handlers handlers = {check, add_client, receive, on_lost};
    const ndfc_value *config = ndfc_config(plugin);
    const char *token = ndfc_secret(plugin, "token");
    if (*ndfc_get_text(config, "token_env") && !*token) {
        ndfc_fail(error, "the variable that token_env names is empty or not set");
        return NULL;
    }
    kit_listen listen;
    if (!kit_listen_read(ndfc_get_text(config, "listen"), token, &listen, error))
        return NULL;
    clients *all = ndfc_alloc(sizeof *all);
    *all = (clients){.plugin = plugin, .on_event = on_event, .context = context};
    all->timeout_ms = ndfc_get_int(config, "send_timeout_ms");
    all->server = websocket_server_new(ndfc_loop(plugin), &listen, &handlers, all, error);
    if (!all->server) {
        free(all);
        return NULL;
    }
    ndfc_report(plugin, "connecting", "waiting for a OneBot client at ws://%s:%d/ws", listen.host,
                listen.port);
    return all;
}

void clients_free(clients *all)
{
    if (!all)
        return;
    websocket_server_free(all->server);
    client *self = NULL;
    client *next = NULL;
    DL_FOREACH_SAFE (all->connected, self, next) {
        while (self->actions)
            close_action(self, self->actions);
        ndfc_timer_cancel(self->timer);
        free(self);
    }
    free(all);
}

void clients_pause(clients *all, bool is_paused)
{
    websocket_server_pause(all->server, is_paused);
}
