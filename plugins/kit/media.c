#include "plugins/kit/media.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "plugins/kit/clock.h"
#include "plugins/kit/files.h"
#include "proto/net/http.h"
#include "proto/prefix.h"

enum {
    MAX_FILES = 16,               /* of one message */
    MAX_MESSAGE_BYTES = 24 << 20, /* so that its `post` fits in a frame */
    BUDGET_BYTES = 48 << 20,      /* for all messages together */
    LEAST_SHARE = 1 << 20,        /* of the budget, which thereby bounds the connections too */
    STALLED_DIVISOR = 10,
    CLOCK_SLACK_MS = 5,
};

/* One message. Its files load one after another, under one deadline. */
typedef struct download {
    kit_media *media;
    kit_place *place;
    ndfc_value *params; /* NULL once it is with the poster */
    ndfc_value *wanted;
    ndfc_value *loaded;
    size_t bytes;
    size_t share; /* of the budget: the most that it may load, and later what it has loaded */
    int64_t deadline;
    bool follows_stall;
    bool was_forbidden; /* at the current file's first address */
    struct download **list;
    struct download *prev, *next;
} download;

struct kit_media {
    ndfc_plugin *plugin;
    kit_media_source source;
    http_client *http;
    download *behind; /* an earlier message of their conversation */
    download *queued; /* for the budget */
    download *active; /* loading, or on their way to the host */
    size_t spent;
    const char *trusted;
    const char *bearer;
};

void kit_media_limits(ndfc_plugin *plugin)
{
    ndfc_option_range(ndfc_option_take(plugin, "media_max_kb", ndfc_int(5120),
                                       "The largest picture to download. 0 downloads none."),
                      0, 16384);
    ndfc_option_range(ndfc_option_take(plugin, "media_timeout_ms", ndfc_int(15000),
                                       "How long the pictures of one message may take."),
                      1, 300000);
}

void kit_media_options(ndfc_plugin *plugin)
{
    kit_media_limits(plugin);
    ndfc_option_take(plugin, "media_allow_private", ndfc_bool(false),
                     "Download pictures from this machine and its local network too.");
}

size_t kit_media_max_bytes(const ndfc_plugin *plugin)
{
    return 1024 * (size_t)ndfc_get_int(ndfc_config(plugin), "media_max_kb");
}

kit_media *kit_media_new(ndfc_plugin *plugin, kit_media_source source)
{
    kit_media *media = ndfc_alloc(sizeof *media);
    *media = (kit_media){plugin, source, http_new(ndfc_loop(plugin), (http_options){0})};
    return media;
}

void kit_media_trust(kit_media *media, const char *start, const char *bearer)
{
    media->trusted = start;
    media->bearer = bearer;
}

static size_t lesser(size_t left, size_t right)
{
    return left < right ? left : right;
}

static const char *stream_of(const download *download)
{
    return ndfc_get_text(download->params, "stream_id");
}

static size_t limit_of(const kit_media *media, const ndfc_value *file)
{
    size_t limit = kit_media_max_bytes(media->plugin);
    size_t own_limit = (size_t)ndfc_get_int(file, "max_bytes");
    return own_limit ? lesser(limit, own_limit) : limit;
}

static size_t share_for(const kit_media *media, const ndfc_value *wanted)
{
    size_t share = 0;
    for (size_t i = 0; i < ndfc_count(wanted); i++)
        share += limit_of(media, ndfc_at(wanted, i));
    return share < LEAST_SHARE ? LEAST_SHARE : lesser(share, MAX_MESSAGE_BYTES);
}

static void move_to(download **list, download *download)
{
    if (download->list)
        DL_DELETE(*download->list, download);
    download->list = list;
    if (list)
        DL_APPEND(*list, download);
}

static void download_free(download *download)
{
    move_to(NULL, download);
    kit_place_watch(download->place, NULL, NULL, NULL);
    ndfc_free(download->params);
    ndfc_free(download->wanted);
    ndfc_free(download->loaded);
    free(download);
}

static void post_take(kit_place *place, ndfc_value *params, const ndfc_value *loaded)
{
    ndfc_value *filled = ndfc_copy(params);
    ndfc_set_take(filled, "message", kit_files_fill(ndfc_get(params, "message"), loaded));
    ndfc_free(params);
    kit_place_fill_take(place, "post", filled);
}

static void hand_over(download *download)
{
    post_take(download->place, download->params, download->loaded);
    download->params = NULL;
}

/* Loading */

/* A server that has stalled is likely to stall again. The messages that have waited for it get only
 * a little time each, until one has loaded, or the conversation would fall ever further behind. */
static void note_stall(const download *done, bool has_stalled)
{
    for (download *each = done->media->behind; each; each = each->next)
        if (ndfc_is(each->params, "stream_id", stream_of(done)))
            each->follows_stall = has_stalled;
}

static http_responded downloaded;

/* Starts the download of the next file, or posts the message if there is none. */
static void advance(download *download)
{
    kit_media *media = download->media;
    size_t index = ndfc_count(download->loaded);
    const ndfc_value *file = index < MAX_FILES ? ndfc_at(download->wanted, index) : NULL;
    const char *url = ndfc_get_text(file, download->was_forbidden ? "other_url" : "url");
    bool is_trusted = media->trusted && has_prefix(url, media->trusted);
    bool is_anywhere = media->source == KIT_MEDIA_ANYWHERE && !is_trusted;
    http_request request = {
        .url = url,
        .bearer = is_trusted ? media->bearer : NULL,
        .timeout_ms = download->deadline - kit_now(media->plugin),
        .max_bytes = lesser(limit_of(media, file), download->share - download->bytes),
        .follow_redirects = is_anywhere,
        .public_only =
            is_anywhere && !ndfc_get_bool(ndfc_config(media->plugin), "media_allow_private"),
    };
    if (file && request.max_bytes > 0 && request.timeout_ms > 0) {
        http_send(media->http, &request, downloaded, download);
        return;
    }
    /* libcurl's clock may be a little ahead of the loop's. */
    bool has_stalled = request.timeout_ms <= CLOCK_SLACK_MS;
    if (has_stalled != download->follows_stall)
        note_stall(download, has_stalled);
    media->spent -= download->share - download->bytes;
    download->share = download->bytes;
    hand_over(download);
}

static void start_queued(kit_media *media)
{
    int64_t timeout_ms = ndfc_get_int(ndfc_config(media->plugin), "media_timeout_ms");
    while (media->queued && media->spent + media->queued->share <= BUDGET_BYTES) {
        download *download = media->queued;
        move_to(&media->active, download);
        media->spent += download->share;
        download->deadline = kit_now(media->plugin) +
                             (download->follows_stall ? timeout_ms / STALLED_DIVISOR : timeout_ms);
        advance(download);
    }
}

static void downloaded(void *context, const http_response *response)
{
    download *download = context;
    kit_media *media = download->media;
    const ndfc_value *file = ndfc_at(download->wanted, ndfc_count(download->loaded));
    download->was_forbidden =
        response->status == 403 && !download->was_forbidden && ndfc_has(file, "other_url");
    if (download->was_forbidden) {
        advance(download);
        start_queued(media);
        return;
    }
    const char *noun = ndfc_has(file, "kind") ? "file" : "picture";
    bool is_whole = response->status == 200 && response->size > 0;
    ndfc_push_take(download->loaded, is_whole ? ndfc_bytes(response->body, response->size) : NULL);
    if (is_whole)
        download->bytes += response->size;
    else if (response->status)
        ndfc_log("left out a %s in %s: HTTP %d with no %s", noun, stream_of(download),
                 response->status, noun);
    else
        ndfc_log("left out a %s in %s: %s", noun, stream_of(download), response->error);
    advance(download);
    start_queued(media);
}

/* The message's way through the poster */

static void on_first(void *context)
{
    download *download = context;
    move_to(&download->media->queued, download);
    start_queued(download->media);
}

static void on_answered(void *context)
{
    download *download = context;
    kit_media *media = download->media;
    media->spent -= download->share;
    download_free(download);
    start_queued(media);
}

void kit_media_post_take(kit_media *media, kit_place *place, ndfc_value *params)
{
    ndfc_value *wanted = kit_files_wanted(ndfc_get(params, "message"));
    if (ndfc_count(wanted) == 0) {
        ndfc_free(wanted);
        post_take(place, params, NULL);
        return;
    }
    download *download = ndfc_alloc(sizeof *download);
    *download = (struct download){media,  place,       params,
                                  wanted, ndfc_list(), .share = share_for(media, wanted)};
    move_to(&media->behind, download);
    kit_place_watch(place, on_first, on_answered, download);
}

/* Ending */

static download *any_download(const kit_media *media)
{
    if (media->active)
        return media->active;
    return media->queued ? media->queued : media->behind;
}

void kit_media_finish(kit_media *media)
{
    for (download *download; (download = any_download(media));) {
        if (download->params)
            hand_over(download);
        download_free(download);
    }
    kit_media_free(media);
}

void kit_media_free(kit_media *media)
{
    if (!media)
        return;
    http_free(media->http);
    while (any_download(media))
        download_free(any_download(media));
    free(media);
}
