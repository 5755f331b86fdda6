#include "plugins/satori/link.h"

#include <stdlib.h>

#include "plugins/kit/websocket.h"

enum {
    MAX_SILENT_PINGS = 3,
    CLOSE_NORMAL = 1000,
    CLOSE_UNAUTHORIZED = 3000, /* satori-python's */
    CLOSE_BAD_TOKEN = 4004,    /* Koishi's */
};

struct satori_link {
    const satori *bot;
    const link_handlers *handlers;
    void *context;
    kit_websocket *socket;
    ndfc_timer *timer;
    int silent_pings;
    bool is_open;
    bool is_ready;
    bool is_paused;
};

void link_close(satori_link *self)
{
    if (!self)
        return;
    kit_websocket_close(self->socket, CLOSE_NORMAL);
    ndfc_timer_cancel(self->timer);
    free(self);
}

void link_pause(satori_link *self, bool is_paused)
{
    if (!self)
        return;
    self->is_paused = is_paused;
    kit_websocket_pause(self->socket, is_paused);
}

static void end_link(satori_link *self, const char *health, const ndfc_error *why)
{
    const link_handlers *handlers = self->handlers;
    void *context = self->context;
    link_close(self);
    handlers->ended(context, health, why->text);
}

static void ping(void *context);

static void ping_later(satori_link *self)
{
    ndfc_plugin *plugin = self->bot->plugin;
    self->timer =
        ndfc_after(plugin, ndfc_get_int(ndfc_config(plugin), "ping_interval_ms"), ping, self);
}

/* While the link is paused, the answers are not read. */
static void ping(void *context)
{
    satori_link *self = context;
    self->timer = NULL;
    if (!self->is_paused && self->silent_pings++ == MAX_SILENT_PINGS) {
        ndfc_error why;
        ndfc_fail(&why, "the Satori server at %s has stopped answering pings", self->bot->url);
        end_link(self, "down", &why);
        return;
    }
    kit_websocket_send_take(self->socket, NDFC_MAP({"op", ndfc_int(LINK_PING)}));
    ping_later(self);
}

static void on_opened(void *context)
{
    satori_link *self = context;
    self->is_open = true;
    ping_later(self);
}

/* A PONG may wait behind many events, so once the server is ready any frame counts as one. */
static void on_received(void *context, const char *data, size_t size)
{
    satori_link *self = context;
    ndfc_value *frame = NULL;
    ndfc_error error;
    if (!ndfc_json_read(data, size, &frame, &error))
        ndfc_log("skipped a frame from the Satori server: %s", error.text);
    int64_t opcode = ndfc_get_int(frame, "op");
    self->is_ready = self->is_ready || opcode == LINK_READY;
    if (self->is_ready)
        self->silent_pings = 0;
    if (self->is_ready && ndfc_get(frame, "body"))
        self->handlers->received(self->context, opcode, ndfc_get(frame, "body"));
    ndfc_free(frame);
}

static void explain_refusal(const satori *bot, ndfc_error *why)
{
    const char *variable = ndfc_get_text(ndfc_config(bot->plugin), "token_env");
    if (bot->token)
        ndfc_fail(why, "the Satori server refuses the token in %s", variable);
    else if (*variable)
        ndfc_fail(why, "the Satori server wants a token, and %s is empty", variable);
    else
        ndfc_fail(why, "the Satori server wants a token: set token_env in [plugin.satori]");
}

static void on_ended(void *context, const kit_websocket_end *end)
{
    satori_link *self = context;
    const char *url = self->bot->url;
    self->socket = NULL;
    ndfc_error why;
    bool is_refused =
        end->code == CLOSE_UNAUTHORIZED || end->code == CLOSE_BAD_TOKEN || end->status == 401;
    if (is_refused)
        explain_refusal(self->bot, &why);
    else if (self->is_ready)
        ndfc_fail(&why, "lost the connection to %s: %s", url, end->why);
    else if (end->status >= 500)
        ndfc_fail(&why, "HTTP %d from %s", end->status, url);
    else if (end->status || self->is_open)
        ndfc_fail(&why, "%s does not answer as a Satori server; Koishi's url ends in /satori", url);
    else
        ndfc_fail(&why, "no answer from %s: %s", url, end->why);
    end_link(self, is_refused ? "unauthorized" : "down", &why);
}

/* The protocol calls the number `sn`, but satori-python reads only its older name. Only that one
 * asks for all, since the protocol sets no limit to what a server keeps, and Koishi takes an `sn`
 * of 0 for none. */
static ndfc_value *identify(const satori *bot, int64_t after, bool wants_all)
{
    ndfc_value *body = ndfc_map();
    if (bot->token)
        ndfc_set_take(body, "token", ndfc_text(bot->token));
    if (after >= 0) {
        ndfc_set_take(body, "sn", ndfc_int(after));
        ndfc_set_take(body, "sequence", ndfc_int(wants_all ? 0 : after));
    }
    return NDFC_MAP({"op", ndfc_int(LINK_IDENTIFY)}, {"body", body});
}

satori_link *link_open(const satori *bot, int64_t after, bool wants_all,
                       const link_handlers *handlers, void *context)
{
    static const kit_websocket_handlers own = {on_opened, on_received, on_ended};
    satori_link *self = ndfc_alloc(sizeof *self);
    char *url = ndfc_format("%sevents", bot->api);
    *self = (satori_link){bot, handlers, context,
                          kit_websocket_open(ndfc_loop(bot->plugin), url, &own, self)};
    kit_websocket_send_take(self->socket, identify(bot, after, wants_all));
    free(url);
    return self;
}
