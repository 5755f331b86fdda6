/* The Halo adapter: settings and wiring. poll.c finds new comments, thread.c posts them with their
 * articles, send.c creates replies, and resource.c translates both ways. */
#include <stdlib.h>
#include <string.h>

#include "plugins/halo/halo.h"
#include "plugins/kit/options.h"
#include "plugins/kit/url.h"

enum {
    MAX_EMAIL_SIZE = 64, /* Halo's limit for an owner's name */
};

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"base_url", ndfc_text(""), "The blog's address."},
        {"token_env", ndfc_text("HALO_TOKEN"),
         "The variable that holds a personal access token that may manage comments."},
        {"poll_seconds", ndfc_float(15), "The pause between two polls.", 0.05, 300},
        {"approval_days", ndfc_float(7), "A comment approved within this long is still answered.",
         0, 365},
        {"posts", ndfc_bool(true), "Answer comments on posts."},
        {"single_pages", ndfc_bool(false), "Answer comments on single pages."},
        {"enabled_pages", ndfc_list(),
         "Slugs or names of posts and pages on which to answer in any case."},
        {"disabled_pages", ndfc_list(),
         "Slugs or names of posts and pages on which to answer only a wake word."},
        {"email", ndfc_text(""),
         "The guest address that replies are filed under. Halo mails it each answer to one."},
        {"avatar", ndfc_text(""), "The address of a picture for the replies."},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

static ndfc_answer ignore_other_bots(ndfc_call *call)
{
    if (!ndfc_get_bool(ndfc_get(ndfc_get(ndfc_params(call), "message"), "extra"), "other_bot"))
        return ndfc_pass(call);
    ndfc_change_take(call, "ignore", ndfc_bool(true));
    ndfc_change_take(call, "reason", ndfc_text("another bot wrote it"));
    return ndfc_stop(call);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    halo *blog = ndfc_context(plugin);
    const ndfc_value *config = ndfc_config(plugin);

    if (!*ndfc_get_text(config, "base_url"))
        return ndfc_refuse(call, "set base_url in [plugin.halo]");
    ndfc_error error;
    blog->base_url = kit_base_url(ndfc_get_text(config, "base_url"), &error);
    if (!blog->base_url)
        return ndfc_refuse(call, "%s", error.text);
    if (strlen(ndfc_get_text(config, "email")) > MAX_EMAIL_SIZE)
        return ndfc_refuse(call, "email is longer than Halo's limit of %d", MAX_EMAIL_SIZE);
    if (kit_is_dry(plugin))
        return ndfc_pass(call);

    blog->http = http_new(ndfc_loop(plugin), (http_options){0});
    blog->poster = kit_poster_new(plugin);
    poll_start(blog);
    return ndfc_pass(call);
}

static void stop(ndfc_plugin *plugin)
{
    halo *blog = ndfc_context(plugin);
    http_free(blog->http);
    kit_poster_free(blog->poster);
    kit_deliverer_free(blog->deliverer);
    poll_stop(blog);
    free(blog->token);
    free(blog->base_url);
}

int main(void)
{
    halo blog = {0};
    blog.plugin = ndfc_plugin_new("halo", &blog);
    ndfc_manifest_take(blog.plugin, "description",
                       ndfc_text("Answers the comments of a Halo blog."));
    blog.deliverer = kit_deliverer_new(blog.plugin, send_piece, &blog);
    declare_options(blog.plugin);
    ndfc_manifest_take(blog.plugin, "reload", ndfc_text("stop-first"));
    ndfc_manifest_take(blog.plugin, "dry_init", ndfc_bool(true));
    ndfc_manifest_take(blog.plugin, "idempotent", ndfc_bool(true));
    ndfc_adapter(blog.plugin, "halo", send_reply);

    ndfc_subscription *intake = ndfc_on(blog.plugin, "on_message_received", 500, ignore_other_bots);
    ndfc_only_fields(intake, "message");
    ndfc_only_when_take(intake, "platform", ndfc_text("halo"));

    ndfc_on_start(blog.plugin, start);
    ndfc_on_stop(blog.plugin, stop);
    return ndfc_run(blog.plugin);
}
