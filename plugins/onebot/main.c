/* The adapter for QQ: a OneBot v11 reverse WebSocket server. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugins/kit/cut.h"
#include "plugins/kit/media.h"
#include "plugins/kit/options.h"
#include "plugins/onebot/clients.h"
#include "plugins/onebot/incoming.h"
#include "plugins/onebot/outgoing.h"

enum {
    MAX_WAITING_POSTS = 20000,
    PAUSE_MS = 100,
};

typedef struct onebot {
    ndfc_plugin *plugin;
    kit_deliverer *deliverer;
    kit_poster *poster;
    kit_media *media;
    clients *clients;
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

static void on_event(void *context, int64_t account, const ndfc_value *event)
{
    onebot *self = context;
    const char *bot_name = ndfc_get_text(ndfc_get(ndfc_setup(self->plugin), "bot"), "name");
    incoming news = incoming_read(event, account, bot_name);
    if (ndfc_get(ndfc_get(news.params, "message"), "images")) {
        kit_place *place =
            kit_poster_reserve(self->poster, ndfc_get_text(news.params, "stream_id"));
        kit_media_post_take(self->media, place, news.params);
        ndfc_free(news.image_urls);
    } else if (news.method) {
        kit_post_take(self->poster, news.method, news.params);
    }
    if (!self->pause && kit_poster_waiting(self->poster) >= MAX_WAITING_POSTS)
        apply_backpressure(self);
}

static void send_piece(kit_piece *piece)
{
    onebot *self = piece->context;
    qq_chat chat;
    if (!qq_chat_read(ndfc_get_text(piece->params, "stream_id"), &chat)) {
        kit_piece_rejected(piece, "a QQ stream is onebot:ACCOUNT:group:GROUP or "
                                  "onebot:ACCOUNT:private:USER");
        return;
    }
    ndfc_value *action = outgoing_action(chat, piece->params, piece->text, piece->index == 0);
    clients_send_take(self->clients, chat.account, action, piece);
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
    /* QQ would show the line end that closes a part of a split reply as an empty line. */
    char *text = ndfc_text_trim(ndfc_get_text(ndfc_params(call), "text"));
    ndfc_value *pieces = kit_cut(text, (size_t)ndfc_get_int(config, "max_chars"), KIT_CHARACTERS);
    free(text);
    return kit_deliver_take(self->deliverer, call, account, rate, pieces);
}

static ndfc_answer start(ndfc_call *call)
{
    onebot *self = ndfc_context(ndfc_plugin_of(call));
    self->poster = kit_poster_new(self->plugin);
    self->media = kit_media_new(self->plugin, KIT_MEDIA_ANYWHERE);
    /* Under load one frame carries many replies, and is answered when the last has gone. */
    bool is_paced = ndfc_get_int(ndfc_config(self->plugin), "send_interval_ms") > 0;
    ndfc_manifest_take(self->plugin, "batch", ndfc_bool(!is_paced));
    ndfc_error error;
    self->clients = clients_new(self->plugin, on_event, self, &error);
    return self->clients ? ndfc_pass(call) : ndfc_refuse(call, "%s", error.text);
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
    kit_media_finish(self->media);
    self->media = NULL;
    kit_poster_finish(self->poster);
}

static void stop(ndfc_plugin *plugin)
{
    onebot *self = ndfc_context(plugin);
    hang_up(self);
    kit_media_free(self->media);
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
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
    kit_media_options(plugin);
}

int main(void)
{
    onebot self = {0};
    self.plugin = ndfc_plugin_new("onebot", &self);
    self.deliverer = kit_deliverer_new(self.plugin, send_piece, &self);
    declare_options(self.plugin);
    ndfc_manifest_take(self.plugin, "reload", ndfc_text("stop-first"));
    ndfc_adapter(self.plugin, "onebot", deliver);
    ndfc_on_start(self.plugin, start);
    ndfc_on_leave(self.plugin, leave);
    ndfc_on_stop(self.plugin, stop);
    return ndfc_run(self.plugin);
}
