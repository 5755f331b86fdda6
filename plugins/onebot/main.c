/* The adapter for QQ: a OneBot v11 reverse WebSocket server. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugins/kit/markdown.h"
#include "plugins/kit/media.h"
#include "plugins/kit/options.h"
#include "plugins/onebot/events.h"
#include "plugins/onebot/outgoing.h"
#include "plugins/onebot/sender.h"

enum {
    MAX_WAITING_POSTS = 20000,
    PAUSE_MS = 100,
};

typedef struct onebot {
    ndfc_plugin *plugin;
    kit_deliverer *deliverer;
    kit_poster *poster;
    clients *clients;
    lookups *lookups;
    sender sender;
    events *events;
    ndfc_timer *pause;
} onebot;

/* Stops reading for as long as the host is far behind. */
static void apply_backpressure(void *context)
{
    onebot *self = context;
    bool is_full = kit_poster_waiting(self->poster) >= MAX_WAITING_POSTS;
    clients_pause(self->clients, is_full);
    self->pause = is_full ? ndfc_after(self->plugin, PAUSE_MS, apply_backpressure, self) : NULL;
}

static void on_event(void *context, origin from, const ndfc_value *event)
{
    onebot *self = context;
    events_add(self->events, from, event);
    if (!self->pause && kit_poster_waiting(self->poster) >= MAX_WAITING_POSTS)
        apply_backpressure(self);
}

static void send_piece(kit_piece *piece)
{
    onebot *self = piece->context;
    sender_send(&self->sender, piece);
}

static ndfc_answer call_platform(ndfc_call *call)
{
    onebot *self = ndfc_context(ndfc_plugin_of(call));
    return sender_call(&self->sender, call);
}

static ndfc_value *texts_of(const ndfc_value *deliver, size_t max_chars)
{
    const char *given = ndfc_get_text(deliver, "text");
    char *clean = ndfc_get_bool(deliver, "markdown") ? kit_markdown_text(given) : NULL;
    /* QQ would show the line end that closes a part of a split reply as an empty line. */
    char *text = ndfc_text_trim(clean ? clean : given);
    ndfc_value *texts = kit_cut(text, max_chars, KIT_CHARACTERS);
    free(text);
    free(clean);
    return texts;
}

static ndfc_answer deliver(ndfc_call *call)
{
    onebot *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *config = ndfc_config(self->plugin);
    qq_chat chat = {0};
    qq_chat_read(ndfc_get_text(ndfc_params(call), "stream_id"), &chat);
    char account[sizeof "-9223372036854775808"];
    snprintf(account, sizeof account, "%" PRId64, chat.account);

    kit_rate rate = {ndfc_get_int(config, "send_interval_ms"), ndfc_get_int(config, "send_burst")};
    ndfc_value *texts = texts_of(ndfc_params(call), (size_t)ndfc_get_int(config, "max_chars"));
    ndfc_value *pieces = outgoing_pieces_take(texts, ndfc_get(ndfc_params(call), "attachments"));
    return kit_deliver_take(self->deliverer, call, account, rate, pieces);
}

static ndfc_answer start(ndfc_call *call)
{
    onebot *self = ndfc_context(ndfc_plugin_of(call));
    /* Under load one frame carries many replies, and is answered when the last has gone. */
    bool is_paced = ndfc_get_int(ndfc_config(self->plugin), "send_interval_ms") > 0;
    ndfc_manifest_take(self->plugin, "batch", ndfc_bool(!is_paced));
    ndfc_error error;
    kit_listen listen;
    if (!clients_read_address(self->plugin, &listen, &error))
        return ndfc_refuse(call, "%s", error.text);
    if (kit_is_dry(self->plugin))
        return ndfc_pass(call);
    self->clients = clients_new(self->plugin, &listen, on_event, self, &error);
    if (!self->clients)
        return ndfc_refuse(call, "%s", error.text);
    self->poster = kit_poster_new(self->plugin);
    self->lookups = lookups_new(self->plugin, self->clients);
    self->sender = (sender){self->plugin, self->clients, self->lookups};
    self->events = events_new(self->plugin, self->poster, self->lookups);
    return ndfc_pass(call);
}

static void hang_up(onebot *self)
{
    ndfc_timer_cancel(self->pause);
    self->pause = NULL;
    clients_free(self->clients);
    self->clients = NULL;
    kit_deliverer_free(self->deliverer);
    self->deliverer = NULL;
}

static void leave(ndfc_plugin *plugin)
{
    onebot *self = ndfc_context(plugin);
    hang_up(self);
    events_finish(self->events);
    kit_poster_finish(self->poster);
}

static void stop(ndfc_plugin *plugin)
{
    onebot *self = ndfc_context(plugin);
    hang_up(self);
    events_free(self->events);
    lookups_free(self->lookups);
    kit_poster_free(self->poster);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"listen", ndfc_text("127.0.0.1:8080"),
         "Where OneBot clients connect, at /ws. Only loopback needs no token."},
        {"token_env", ndfc_text(""), "The environment variable that holds the access token."},
        {"max_chars", ndfc_int(3000), "A longer reply is sent as several messages.", 10, 100000},
        {"send_interval_ms", ndfc_int(0), "The time between one account's messages. 0 for none.", 0,
         10000},
        {"send_burst", ndfc_int(3), "Messages that may go at once before that time applies.", 1,
         1000},
        {"send_timeout_ms", ndfc_int(30000), "A send with no answer by then counts as unknown.",
         100, 60000},
        {"lookup_timeout_ms", ndfc_int(2000),
         "How long a message waits for the client to supply what it quotes. 0 asks nothing.", 0,
         60000},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
    kit_media_options(plugin);
}

int main(void)
{
    onebot self = {0};
    self.plugin = ndfc_plugin_new("onebot", &self);
    ndfc_manifest_take(self.plugin, "description",
                       ndfc_text("Connects the bot to QQ, through a OneBot 11 client."));
    self.deliverer = kit_deliverer_new(self.plugin, send_piece, &self);
    declare_options(self.plugin);
    ndfc_manifest_take(self.plugin, "reload", ndfc_text("stop-first"));
    ndfc_manifest_take(self.plugin, "dry_init", ndfc_bool(true));
    ndfc_accepts(self.plugin, "image audio file");
    ndfc_adapter(self.plugin, "onebot", deliver);
    ndfc_on(self.plugin, "call_platform", 0, call_platform);
    ndfc_on_start(self.plugin, start);
    ndfc_on_leave(self.plugin, leave);
    ndfc_on_stop(self.plugin, stop);
    return ndfc_run(self.plugin);
}
