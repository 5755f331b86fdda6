/* The adapter for IRC: one server, its channels and private messages. */
#include <stdlib.h>

#include "plugins/irc/session.h"
#include "plugins/irc/speech.h"
#include "plugins/kit/markdown.h"
#include "plugins/kit/options.h"

typedef struct irc {
    irc_settings settings;
    kit_deliverer *deliverer;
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
    return kit_deliver_take(self->deliverer, call, "", self->settings.rate, lines);
}

static ndfc_answer call_platform(ndfc_call *call)
{
    const irc *self = ndfc_context(ndfc_plugin_of(call));
    return irc_session_call(self->session, call);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    irc *self = ndfc_context(plugin);
    ndfc_error error;
    if (!irc_settings_read(&self->settings, plugin, &error))
        return ndfc_refuse(call, "%s", error.text);
    if (kit_is_dry(plugin))
        return ndfc_pass(call);
    self->feed = feed_new(plugin);
    self->session = irc_session_new(plugin, &self->settings, self->feed);
    return ndfc_pass(call);
}

static void hang_up(irc *self)
{
    irc_session_free(self->session);
    self->session = NULL;
    kit_deliverer_free(self->deliverer);
    self->deliverer = NULL;
}

static void leave(ndfc_plugin *plugin)
{
    irc *self = ndfc_context(plugin);
    hang_up(self);
    feed_finish(self->feed);
}

static void stop(ndfc_plugin *plugin)
{
    irc *self = ndfc_context(plugin);
    hang_up(self);
    feed_free(self->feed);
    irc_settings_clear(&self->settings);
}

int main(void)
{
    irc self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("irc", &self);
    ndfc_manifest_take(plugin, "description", ndfc_text("Connects the bot to an IRC server."));
    self.deliverer = kit_deliverer_new(plugin, send_piece, &self);
    irc_settings_declare(plugin);
    ndfc_manifest_take(plugin, "reload", ndfc_text("stop-first"));
    ndfc_manifest_take(plugin, "dry_init", ndfc_bool(true));
    ndfc_adapter(plugin, "irc", deliver);
    ndfc_on(plugin, "call_platform", 0, call_platform);
    ndfc_on_start(plugin, start);
    ndfc_on_leave(plugin, leave);
    ndfc_on_stop(plugin, stop);
    return ndfc_run(plugin);
}
