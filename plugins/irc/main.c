/* The adapter for IRC: one server, its channels and private messages. */
#include <stdlib.h>

#include "plugins/irc/session.h"
#include "plugins/irc/speech.h"
#include "plugins/kit/adapter.h"
#include "plugins/kit/markdown.h"

typedef struct irc {
    kit_adapter adapter;
    ndfc_plugin *plugin;
    irc_settings settings;
    irc_feed *feed;
    irc_session *session;
} irc;

static void send_piece(kit_piece *piece)
{
    const irc *self = piece->context;
    irc_session_send(self->session, piece);
}

static ndfc_answer deliver(ndfc_call *call)
{
    const irc *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *params = ndfc_params(call);
    const char *text = ndfc_get_text(params, "text");
    char *clean = ndfc_get_bool(params, "markdown") ? kit_markdown_text(text) : NULL;
    ndfc_value *lines = speech_lines(clean ? clean : text, ndfc_get_text(params, "at"),
                                     irc_session_nick(self->session), irc_target_of(params));
    free(clean);
    /* A server's flood limit counts the whole connection, so all chats share one bucket. */
    return kit_deliver_take(self->adapter.deliverer, call, "", self->settings.rate, lines);
}

static ndfc_answer call_platform(ndfc_call *call)
{
    const irc *self = ndfc_context(ndfc_plugin_of(call));
    return irc_session_call(self->session, call);
}

static bool check(void *context, ndfc_error *error)
{
    irc *self = context;
    return irc_settings_read(&self->settings, self->plugin, error);
}

static bool start(void *context, ndfc_error *error)
{
    (void)error;
    irc *self = context;
    self->feed = feed_new(self->plugin, self->adapter.poster);
    self->session = irc_session_new(self->plugin, &self->settings, self->feed);
    return true;
}

static void hang_up(void *context)
{
    irc *self = context;
    irc_session_free(self->session);
    self->session = NULL;
}

static void stop(void *context)
{
    irc *self = context;
    feed_free(self->feed);
    irc_settings_clear(&self->settings);
}

int main(void)
{
    static const kit_platform platform = {
        .name = "irc",
        .description = "Connects the bot to an IRC server.",
        .deliver = deliver,
        .send_piece = send_piece,
        .call_platform = call_platform,
        .check = check,
        .start = start,
        .hang_up = hang_up,
        .hands_over = true,
        .stop = stop,
    };
    irc self = {0};
    self.plugin = kit_adapter_plugin(&self.adapter, &platform);
    irc_settings_declare(self.plugin);
    return ndfc_run(self.plugin);
}
