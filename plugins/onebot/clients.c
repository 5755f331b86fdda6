#include "plugins/onebot/clients.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <microhttpd.h>
#include <utlist.h>

#include "plugins/kit/address.h"
#include "plugins/onebot/chat.h"
#include "plugins/onebot/frame.h"
#include "plugins/onebot/websocket.h"

enum {
    BUSY_BYTES = 16 << 20, /* While this much is unsent, further files wait in the host's outbox. */
};

typedef struct open_action {
    struct client *client;
    int64_t echo;
    ndfc_timer *deadline;
    clients_answered *answered;
    void *context;
    struct open_action *prev, *next;
} open_action;

typedef struct client {
    clients *all;
    websocket *socket;
    origin origin;
    bool takes_actions;
    bool is_lagrange;
    bool is_offline; /* the client runs, but QQ has logged it out */
    bool has_sent_bad_json;
    open_action *actions; /* oldest first */
    struct client *prev, *next;
} client;

struct clients {
    ndfc_plugin *plugin;
    websocket_server *server;
    clients_on_event *on_event;
    void (*closed)(void *context); /* NULL until the clients are asked to close */
    void *context;
    int64_t last_echo;
    int64_t last_connection;
    const char *last_refusal;
    client *connected; /* newest first */
};

/* Actions */

static void close_action(client *self, open_action *action, const ndfc_value *answer,
                         const char *problem)
{
    DL_DELETE(self->actions, action);
    ndfc_timer_cancel(action->deadline);
    action->answered(action->context, answer, problem);
    free(action);
}

static void on_deadline(void *context)
{
    open_action *action = context;
    action->deadline = NULL;
    close_action(action->client, action, NULL, "the OneBot client did not answer in time");
}

static client *taker_of_actions(const clients *all, int64_t account)
{
    client *self = all->connected;
    while (self && !(self->origin.account == account && self->takes_actions))
        self = self->next;
    return self;
}

bool clients_is_lagrange(const clients *all, int64_t account)
{
    const client *self = taker_of_actions(all, account);
    return self && self->is_lagrange;
}

const char *clients_why_not_send(const clients *all, int64_t account, const ndfc_value *piece)
{
    const client *self = taker_of_actions(all, account);
    if (!self)
        return CLIENTS_NOT_CONNECTED;
    if (self->is_offline)
        return "this QQ account is offline";
    if (websocket_unsent(self->socket) > BUSY_BYTES && frame_holds_bytes(piece))
        return "the OneBot client is still reading earlier files";
    return NULL;
}

bool clients_call_take(clients *all, int64_t account, ndfc_value *action, int64_t timeout_ms,
                       clients_answered *answered, void *context)
{
    client *self = taker_of_actions(all, account);
    if (!self) {
        ndfc_free(action);
        return false;
    }
    open_action *open = ndfc_alloc(sizeof *open);
    *open =
        (open_action){self, ++all->last_echo,
                      ndfc_after(all->plugin, timeout_ms, on_deadline, open), answered, context};
    DL_APPEND(self->actions, open);

    ndfc_set_take(action, "echo", qq_id_text(open->echo));
    char *json = frame_write(action);
    websocket_send(self->socket, json);
    free(json);
    ndfc_free(action);
    return true;
}

static void read_answer(client *self, const ndfc_value *answer)
{
    open_action *action = NULL;
    int64_t echo = qq_get_number(answer, "echo");
    DL_SEARCH_SCALAR(self->actions, action, echo, echo);
    if (action)
        close_action(self, action, answer, NULL);
}

/* Health */

static void report_connected(clients *all)
{
    ndfc_buffer accounts = {0};
    ndfc_value *chats = ndfc_list();
    bool is_any_offline = false;
    client *each = NULL;
    DL_FOREACH (all->connected, each) {
        ndfc_buffer_printf(&accounts, "%s%" PRId64 "%s%s", accounts.size ? ", " : "",
                           each->origin.account, each->takes_actions ? "" : " (events only)",
                           each->is_offline ? " (offline: log it in to QQ again)" : "");
        is_any_offline |= each->is_offline;
        if (each->takes_actions && !each->is_offline)
            ndfc_push_take(chats,
                           ndfc_textf("onebot:%" PRId64 ":private:{id}", each->origin.account));
    }
    ndfc_report_chats_take(all->plugin, chats, is_any_offline ? "down" : "ok", "connected: %s",
                           accounts.data);
    free(accounts.data);
}

static void set_offline(const client *self, bool is_offline)
{
    client *each = NULL;
    DL_FOREACH (self->all->connected, each)
        if (each->origin.account == self->origin.account)
            each->is_offline = is_offline;
    report_connected(self->all);
}

/* Lagrange's heartbeat says `online` whatever has happened, and it sends `bot_online` instead. */
static void read_presence(const client *self, const ndfc_value *event)
{
    const ndfc_value *online = ndfc_get(ndfc_get(event, "status"), "online");
    if (ndfc_is(event, "notice_type", "bot_offline"))
        set_offline(self, true);
    else if (ndfc_is(event, "notice_type", "bot_online"))
        set_offline(self, false);
    else if (ndfc_type_of(online) == NDFC_TYPE_BOOL && !(self->is_lagrange && ndfc_as_bool(online)))
        set_offline(self, !ndfc_as_bool(online));
}

static void receive(void *owner, const char *data, size_t size)
{
    client *self = owner;
    ndfc_value *frame = NULL;
    ndfc_error error;
    bool is_json = frame_read(data, size, &frame, &error);
    if (!is_json && !self->has_sent_bad_json)
        ndfc_log("account %" PRId64 ": ignoring what cannot be read: %s", self->origin.account,
                 error.text);
    self->has_sent_bad_json = !is_json;
    if (ndfc_has(frame, "post_type")) {
        read_presence(self, frame);
        self->all->on_event(self->all->context, self->origin, frame);
    } else {
        read_answer(self, frame);
    }
    ndfc_free(frame);
}

/* Connecting and disconnecting */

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

static bool is_within(const char *path, const char *base)
{
    size_t size = strlen(base);
    return strncmp(path, base, size) == 0 && (path[size] == '\0' || path[size] == '/');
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
    if (!is_within(request->path, "/ws") && !is_within(request->path, "/onebot/v11"))
        return refuse(all, MHD_HTTP_NOT_FOUND, "its path must be /ws or /onebot/v11/ws");
    /* A web page cannot set this header, so none can reach a listener that has no token. */
    if (!account_of(request))
        return refuse(all, MHD_HTTP_BAD_REQUEST, "it sent no number in X-Self-ID");
    return 0;
}

static void *add_client(void *context, websocket *socket, const handshake *request)
{
    clients *all = context;
    client *self = ndfc_alloc(sizeof *self);
    *self = (client){
        .all = all, .socket = socket, .origin = {account_of(request), ++all->last_connection}};
    self->is_lagrange = strstr(handshake_header(request, "User-Agent"), "Lagrange") != NULL;
    self->takes_actions = strcasecmp(handshake_header(request, "X-Client-Role"), "Event") != 0;
    DL_PREPEND(all->connected, self);
    report_connected(all);
    return self;
}

static void report_lost(const client *self, const char *why)
{
    clients *all = self->all;
    if (all->connected) {
        ndfc_log("lost account %" PRId64 ": %s", self->origin.account, why);
        report_connected(all);
    } else {
        ndfc_report(all->plugin, "down", "lost account %" PRId64 ": %s", self->origin.account, why);
    }
}

static void on_lost(void *owner, const char *why)
{
    client *self = owner;
    clients *all = self->all;
    DL_DELETE(all->connected, self);
    if (!all->closed)
        report_lost(self, why);
    while (self->actions)
        close_action(self, self->actions, NULL,
                     "the connection ended before the OneBot client answered");
    free(self);
    if (all->closed && !all->connected)
        all->closed(all->context);
}

bool clients_read_address(const ndfc_plugin *plugin, kit_listen *listen, ndfc_error *error)
{
    const ndfc_value *config = ndfc_config(plugin);
    const char *token = ndfc_secret(plugin, "token");
    if (*ndfc_get_text(config, "token_env") && !*token)
        return ndfc_fail(error, "the variable that token_env names is empty or not set");
    return kit_listen_read(ndfc_get_text(config, "listen"), token, listen, error);
}

clients *clients_new(ndfc_plugin *plugin, const kit_listen *listen, clients_on_event *on_event,
                     void *context, ndfc_error *error)
{
    static const websocket_handlers handlers = {check, add_client, receive, on_lost};
    clients *all = ndfc_alloc(sizeof *all);
    *all = (clients){.plugin = plugin, .on_event = on_event, .context = context};
    all->server = websocket_server_new(ndfc_loop(plugin), listen, &handlers, all, error);
    if (!all->server) {
        free(all);
        return NULL;
    }
    ndfc_report(plugin, "connecting", "waiting for a OneBot client at ws://%s:%d/ws", listen->host,
                listen->port);
    return all;
}

void clients_free(clients *all)
{
    if (!all)
        return;
    websocket_server_free(all->server);
    client *gone = all->connected;
    all->connected = NULL;
    client *self = NULL;
    client *next = NULL;
    DL_FOREACH_SAFE (gone, self, next) {
        while (self->actions)
            close_action(self, self->actions, NULL,
                         "the adapter stopped before the OneBot client answered");
        free(self);
    }
    free(all);
}

void clients_close(clients *all, void (*closed)(void *context))
{
    all->closed = closed;
    websocket_server_close(all->server);
    if (!all->connected)
        closed(all->context);
}

void clients_pause(clients *all, bool is_paused)
{
    websocket_server_pause(all->server, is_paused);
}
