/* The web console, and the adapter for the platform `web`. */
#include "plugins/kit/options.h"
#include "plugins/web/host_death.h"
#include "plugins/web/waiter.h"

static void note_change(const ndfc_call *call)
{
    web *self = ndfc_context(ndfc_plugin_of(call));
    changes_note(self);
    waiters_note_change(self, ndfc_get_text(ndfc_params(call), "stream_id"));
}

static ndfc_answer on_turn_end(ndfc_call *call)
{
    note_change(call);
    return ndfc_pass(call);
}

/* The host keeps a trace of a notice only if a plugin has seen it, and the console's thread needs
 * that trace to show the notice. */
static ndfc_answer on_notice(ndfc_call *call)
{
    return ndfc_pass(call);
}

/* Delivery has nothing to do: the host stores a sent reply, and clients fetch it from there. */
static ndfc_answer deliver(ndfc_call *call)
{
    note_change(call);
    return ndfc_success(call);
}

static ndfc_answer start(ndfc_call *call)
{
    web *self = ndfc_context(ndfc_plugin_of(call));
    const char *listen = ndfc_get_text(ndfc_config(self->plugin), "listen");
    ndfc_error error;
    if (!kit_listen_read(listen, "there always is a token", &self->address, &error))
        return ndfc_refuse(call, "%s", error.text);
    if (kit_is_dry(self->plugin))
        return ndfc_pass(call);
    self->auth = access_new(self->plugin, self->address.port, &error);
    if (self->auth)
        self->server =
            server_new(ndfc_loop(self->plugin), &self->address, routes_handlers(self), &error);
    if (!self->server)
        return ndfc_refuse(call, "%s", error.text);
    host_death_allow_last_responses();
    ndfc_log("the console is at http://%s:%d/", self->address.host, self->address.port);
    ndfc_report_chats_take(self->plugin, NDFC_LIST(ndfc_text("web:{id}")), "ok", "%s", "");
    return ndfc_pass(call);
}

static void stop(ndfc_plugin *plugin)
{
    web *self = ndfc_context(plugin);
    changes_release_watchers(self);
    waiters_stop(self);
    downloads_stop(self);
    server_free(self->server);
    access_free(self->auth);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"listen", ndfc_text("127.0.0.1:8321"),
         "Where the console, the API and /metrics are served."},
        {"token_env", ndfc_text(""),
         "The environment variable that holds the token. Empty makes one, in web-token in the "
         "state folder."},
        {"api_token_env", ndfc_text(""),
         "The variable that holds a second token, which opens only the API and /metrics."},
        {"hosts", ndfc_list(),
         "The names, other than localhost, by which it is reached, as behind a proxy."},
        {"max_post_kb", ndfc_int(SERVER_USUAL_BODY / 1024),
         "The largest post to the API, with its files in base64.", 1, SERVER_LARGEST_BODY / 1024.0},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(void)
{
    web self = {.version = 1};
    self.plugin = ndfc_plugin_new("web", &self);
    ndfc_manifest_take(self.plugin, "description",
                       ndfc_text("Serves this console, the HTTP API and the metrics."));
    declare_options(self.plugin);
    ndfc_manifest_take(self.plugin, "reload", ndfc_text("stop-first"));
    ndfc_manifest_take(self.plugin, "dry_init", ndfc_bool(true));
    ndfc_manifest_take(self.plugin, "idempotent", ndfc_bool(true));
    ndfc_accepts(self.plugin, "image audio file");
    ndfc_adapter(self.plugin, "web", deliver);
    ndfc_only_fields(ndfc_on(self.plugin, "on_turn_end", 0, on_turn_end), "outcome");
    ndfc_only_fields(ndfc_on(self.plugin, "on_notice", 0, on_notice), "kind");
    ndfc_on_start(self.plugin, start);
    ndfc_on_stop(self.plugin, stop);
    return ndfc_run(self.plugin);
}
