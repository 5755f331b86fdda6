/* The adapter for QQ: a OneBot v11 reverse WebSocket server. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "plugins/kit/adapter.h"
#include "plugins/kit/markdown.h"
#include "plugins/kit/media.h"
#include "plugins/kit/options.h"
#include "plugins/onebot/events.h"
#include "plugins/onebot/outgoing.h"
#include "plugins/onebot/sender.h"

typedef struct onebot {
    kit_adapter adapter;
    ndfc_plugin *plugin;
    kit_listen listen;
    clients *clients;
    lookups *lookups;
    sender sender;
    events *events;
} onebot;

static void on_event(void *context, origin from, const ndfc_value *event)
{
    onebot *self = context;
    events_add(self->events, from, event);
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
    return kit_deliver_take(self->adapter.deliverer, call, account, rate, pieces);
}

static bool check(void *context, ndfc_error *error)
{
    onebot *self = context;
    return clients_read_address(self->plugin, &self->listen, error);
}

static bool start(void *context, ndfc_error *error)
{
    onebot *self = context;
    self->clients = clients_new(self->plugin, &self->listen, on_event, self, error);
    if (!self->clients)
        return false;
    self->lookups = lookups_new(self->plugin, self->clients);
    self->sender = (sender){self->plugin, self->clients, self->lookups};
    self->events = events_new(self->plugin, self->adapter.poster, self->lookups);
    return true;
}

static void pause_clients(void *context, bool is_paused)
{
    onebot *self = context;
    clients_pause(self->clients, is_paused);
}

static void close_clients(void *context)
{
    onebot *self = context;
    clients_close(self->clients, kit_adapter_closed);
}

static void hang_up(void *context)
{
    onebot *self = context;
    clients_free(self->clients);
    self->clients = NULL;
}

static void finish(void *context)
{
    onebot *self = context;
    events_finish(self->events);
}

static void stop(void *context)
{
    onebot *self = context;
    events_free(self->events);
    lookups_free(self->lookups);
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
    static const kit_platform platform = {
        .name = "onebot",
        .description = "Connects the bot to QQ, through a OneBot 11 client.",
        .accepts = "image audio file",
        .deliver = deliver,
        .send_piece = send_piece,
        .call_platform = call_platform,
        .check = check,
        .start = start,
        .pause = pause_clients,
        .close = close_clients,
        .hang_up = hang_up,
        .hands_over = true,
        .finish = finish,
        .stop = stop,
    };
    onebot self = {0};
    self.plugin = kit_adapter_plugin(&self.adapter, &platform);
    ndfc_manifest_take(self.plugin, "batch", ndfc_bool(true));
    declare_options(self.plugin);
    return ndfc_run(self.plugin);
}
