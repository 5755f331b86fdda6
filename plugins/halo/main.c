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

static bool check(void *context, ndfc_error *error)
{
    halo *blog = context;
    const ndfc_value *config = ndfc_config(blog->plugin);
    if (!*ndfc_get_text(config, "base_url"))
        return ndfc_fail(error, "set base_url in [plugin.halo]");
    blog->base_url = kit_base_url(ndfc_get_text(config, "base_url"), error);
    if (!blog->base_url)
        return false;
    if (strlen(ndfc_get_text(config, "email")) > MAX_EMAIL_SIZE)
        return ndfc_fail(error, "email is longer than Halo's limit of %d", MAX_EMAIL_SIZE);
    return true;
}

static bool start(void *context, ndfc_error *error)
{
    (void)error;
    halo *blog = context;
    blog->http = http_new(ndfc_loop(blog->plugin), (http_options){0});
    poll_start(blog);
    return true;
}

static void hang_up(void *context)
{
    halo *blog = context;
    http_free(blog->http);
}

static void stop(void *context)
{
    halo *blog = context;
    poll_stop(blog);
    free(blog->token);
    free(blog->base_url);
}

int main(void)
{
    static const kit_platform platform = {
        .name = "halo",
        .description = "Answers the comments of a Halo blog.",
        .deliver = send_reply,
        .send_piece = send_piece,
        .check = check,
        .start = start,
        .hang_up = hang_up,
        .stop = stop,
    };
    halo blog = {0};
    blog.plugin = kit_adapter_plugin(&blog.adapter, &platform);
    declare_options(blog.plugin);
    ndfc_manifest_take(blog.plugin, "idempotent", ndfc_bool(true));

    ndfc_subscription *intake = ndfc_on(blog.plugin, "on_message_received", 500, ignore_other_bots);
    ndfc_only_fields(intake, "message");
    ndfc_only_when_take(intake, "platform", ndfc_text("halo"));
    return ndfc_run(blog.plugin);
}
