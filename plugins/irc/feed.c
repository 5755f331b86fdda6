#include "plugins/irc/feed.h"

#include <inttypes.h>
#include <stdlib.h>

#include "plugins/kit/clock.h"

/* The host's mute outlasts this process, and may be lifted while the bot is away. */
static const char muted_key[] = "irc.muted";

struct irc_feed {
    ndfc_plugin *plugin;
    kit_poster *poster;
    int64_t last_id;
    bool is_dropping;
    ndfc_value *muted; /* its keys are the streams that the host holds muted; NULL until loaded */
    ndfc_value *early; /* for each stream, the latest word on its mute from before then */
};

static void notify_if_news(irc_feed *feed, const ndfc_value *params)
{
    const char *stream_id = ndfc_get_text(params, "stream_id");
    bool is_muted = ndfc_is(params, "kind", "muted");
    if (is_muted == ndfc_has(feed->muted, stream_id))
        return;
    if (is_muted)
        ndfc_set_take(feed->muted, stream_id, ndfc_bool(true));
    else
        ndfc_unset(feed->muted, stream_id);
    kit_post_take(feed->poster, "notify", ndfc_share(params));
    ndfc_ask_take(feed->plugin, "save",
                  NDFC_MAP({"key", ndfc_text(muted_key)}, {"value", ndfc_copy(feed->muted)}), NULL,
                  NULL);
}

static void on_loaded(void *context, const ndfc_value *answer, const char *error)
{
    irc_feed *feed = context;
    (void)error;
    feed->muted = ndfc_type_of(answer) == NDFC_TYPE_MAP ? ndfc_copy(answer) : ndfc_map();
    for (size_t i = 0; i < ndfc_count(feed->early); i++)
        notify_if_news(feed, ndfc_at(feed->early, i));
}

irc_feed *feed_new(ndfc_plugin *plugin, kit_poster *poster)
{
    irc_feed *feed = ndfc_alloc(sizeof *feed);
    *feed = (irc_feed){.plugin = plugin, .poster = poster, .early = ndfc_map()};
    ndfc_ask_take(plugin, "load", NDFC_MAP({"key", ndfc_text(muted_key)}), on_loaded, feed);
    return feed;
}

void feed_free(irc_feed *feed)
{
    if (!feed)
        return;
    ndfc_free(feed->muted);
    ndfc_free(feed->early);
    free(feed);
}

char *feed_new_id(irc_feed *feed)
{
    int64_t milliseconds = kit_unix_ms();
    feed->last_id = milliseconds > feed->last_id ? milliseconds : feed->last_id + 1;
    return ndfc_format("%" PRId64, feed->last_id);
}

static void hand_over_take(irc_feed *feed, const char *method, ndfc_value *params)
{
    bool is_full = kit_poster_waiting(feed->poster) >= KIT_POSTER_FULL;
    if (is_full && !feed->is_dropping)
        ndfc_log("dropping messages: %d already wait for the host", KIT_POSTER_FULL);
    feed->is_dropping = is_full;
    if (is_full)
        ndfc_free(params);
    else
        kit_post_take(feed->poster, method, params);
}

void feed_post_take(irc_feed *feed, ndfc_value *params)
{
    hand_over_take(feed, "post", params);
}

void feed_notify(irc_feed *feed, const ndfc_value *params)
{
    if (!ndfc_is(params, "kind", "muted") && !ndfc_is(params, "kind", "unmuted"))
        hand_over_take(feed, "notify", ndfc_share(params));
    else if (feed->muted)
        notify_if_news(feed, params);
    else
        ndfc_set(feed->early, ndfc_get_text(params, "stream_id"), params);
}
