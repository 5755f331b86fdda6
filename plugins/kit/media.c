#include "plugins/kit/media.h"

#include <stdlib.h>
#include <utlist.h>
#include <uv.h>

#include "proto/net/http.h"

enum {
    MAX_PICTURES = 9,             /* of one message */
    MAX_MESSAGE_BYTES = 24 << 20, /* so that its `post` fits in a frame */
    MAX_ACTIVE = 4,               /* messages whose pictures are loading */
};

/* One message. Its pictures load one after another, under one deadline. */
typedef struct download {
    kit_media *media;
    kit_place *place;
    ndfc_value *params;
    ndfc_value *urls;
    ndfc_value *images;
    bool is_own_server;
    size_t tried;
    size_t bytes;
    int64_t deadline;
    struct download *prev, *next;
} download;

struct kit_media {
    ndfc_plugin *plugin;
    http_client *http;
    download *active;
    download *queued;
    size_t active_count;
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

kit_media *kit_media_new(ndfc_plugin *plugin)
{
    kit_media *media = ndfc_alloc(sizeof *media);
    media->plugin = plugin;
    media->http = http_new(ndfc_loop(plugin), (http_options){0});
    return media;
}

static int64_t now(const kit_media *media)
{
    return (int64_t)uv_now(ndfc_loop(media->plugin));
}

static void download_free(download *download)
{
    ndfc_free(download->params);
    ndfc_free(download->urls);
    ndfc_free(download->images);
    free(download);
}

static ndfc_value *with_field_take(const ndfc_value *params, const char *field, ndfc_value *value)
{
    ndfc_value *message = ndfc_copy(ndfc_get(params, "message"));
    ndfc_set_take(message, field, value);
    ndfc_value *changed = ndfc_copy(params);
    ndfc_set_take(changed, "message", message);
    return changed;
}

ndfc_value *kit_media_mark_missing(const ndfc_value *params, size_t count)
{
    ndfc_buffer text = {0};
    ndfc_buffer_add_text(&text, ndfc_get_text(ndfc_get(params, "message"), "text"));
    for (size_t i = 0; i < count; i++)
        ndfc_buffer_join(&text, " ", "[image]");
    return with_field_take(params, "text", ndfc_text_take(ndfc_buffer_finish(&text)));
}

static ndfc_value *completed_post(const download *download)
{
    ndfc_value *marked = kit_media_mark_missing(download->params, ndfc_count(download->urls) -
                                                                      ndfc_count(download->images));
    ndfc_value *params = with_field_take(marked, "images", ndfc_share(download->images));
    ndfc_free(marked);
    return params;
}

static http_responded downloaded;

/* Starts the download of the next picture, or posts the message if there is none. */
static void advance(download *download)
{
    kit_media *media = download->media;
    const ndfc_value *config = ndfc_config(media->plugin);
    size_t limit = 1024 * (size_t)ndfc_get_int(config, "media_max_kb");
    size_t room = MAX_MESSAGE_BYTES - download->bytes;
    http_request request = {
        .url = ndfc_as_text(ndfc_at(download->urls, download->tried)),
        .timeout_ms = download->deadline - now(media),
        .max_bytes = limit < room ? limit : room,
        .follow_redirects = !download->is_own_server,
        .public_only = !download->is_own_server && !ndfc_get_bool(config, "media_allow_private"),
    };
    if (download->tried < ndfc_count(download->urls) && download->tried < MAX_PICTURES &&
        request.max_bytes > 0 && request.timeout_ms > 0) {
        download->tried++;
        http_send(media->http, &request, downloaded, download);
        return;
    }
    kit_place_fill_take(download->place, "post", completed_post(download));
    DL_DELETE(media->active, download);
    media->active_count--;
    download_free(download);
}

static void start_queued(kit_media *media)
{
    while (media->queued && media->active_count < MAX_ACTIVE) {
        download *download = media->queued;
        DL_DELETE(media->queued, download);
        DL_APPEND(media->active, download);
        media->active_count++;
        download->deadline =
            now(media) + ndfc_get_int(ndfc_config(media->plugin), "media_timeout_ms");
        advance(download);
    }
}

static void downloaded(void *context, const http_response *response)
{
    download *download = context;
    kit_media *media = download->media;
    const char *stream_id = ndfc_get_text(download->params, "stream_id");

    if (response->status == 200 && response->size > 0) {
        ndfc_push_take(download->images,
                       NDFC_MAP({"data", ndfc_bytes(response->body, response->size)}));
        download->bytes += response->size;
    } else if (response->status) {
        ndfc_log("left out a picture in %s: HTTP %d with no picture", stream_id, response->status);
    } else {
        ndfc_log("left out a picture in %s: %s", stream_id, response->error);
    }
    advance(download);
    start_queued(media);
}

static void add_take(kit_media *media, kit_place *place, ndfc_value *params, ndfc_value *urls,
                     bool is_own_server)
{
    if (ndfc_count(urls) == 0) {
        ndfc_free(urls);
        kit_place_fill_take(place, "post", params);
        return;
    }
    download *download = ndfc_alloc(sizeof *download);
    *download = (struct download){media, place, params, urls, ndfc_list(), is_own_server};
    DL_APPEND(media->queued, download);
    start_queued(media);
}

void kit_media_post_take(kit_media *media, kit_place *place, ndfc_value *params, ndfc_value *urls)
{
    add_take(media, place, params, urls, false);
}

void kit_media_post_own_take(kit_media *media, kit_place *place, ndfc_value *params,
                             ndfc_value *urls)
{
    add_take(media, place, params, urls, true);
}

void kit_media_finish(kit_media *media)
{
    DL_CONCAT(media->active, media->queued);
    media->queued = NULL;
    for (const download *download = media->active; download; download = download->next)
        kit_place_fill_take(download->place, "post", completed_post(download));
    kit_media_free(media);
}

void kit_media_free(kit_media *media)
{
    if (!media)
        return;

    http_free(media->http);
    DL_CONCAT(media->active, media->queued);
    download *download, *next;
    DL_FOREACH_SAFE (media->active, download, next)
        download_free(download);
    free(media);
}
