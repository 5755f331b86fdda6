#include "plugins/onebot/events.h"

#include <inttypes.h>
#include <stdlib.h>

#include <utlist.h>

#include "plugins/kit/clock.h"
#include "plugins/kit/media.h"
#include "plugins/onebot/bans.h"
#include "plugins/onebot/incoming.h"
#include "plugins/onebot/repeats.h"
#include "plugins/onebot/uploads.h"

enum {
    /* The notice of a file waits this long for the message about the same file, which tells
     * more. */
    UPLOAD_WAIT_MS = 2000,
    ASKING_TIMEOUTS = 3, /* after that many times lookup_timeout_ms, an event asks no more */
};

typedef struct waiting {
    events *events;
    int64_t account;
    ndfc_value *event;
    char *id;
    kit_place *place;
    ndfc_value *upload; /* for the notice of a file, its post as first read */
    ndfc_value *answers;
    size_t open;
    int64_t not_before;
    int64_t ask_until;
    ndfc_timer *timer;
    struct waiting *prev, *next;
} waiting;

struct events {
    ndfc_plugin *plugin;
    kit_poster *poster;
    kit_media *media;
    lookups *lookups;
    bans *bans;
    waiting *waiting; /* oldest first */
    repeats repeats;
    uploads uploads;
};

events *events_new(ndfc_plugin *plugin, kit_poster *poster, lookups *lookups)
{
    events *self = ndfc_alloc(sizeof *self);
    self->plugin = plugin;
    self->poster = poster;
    self->media = kit_media_new(plugin, KIT_MEDIA_ANYWHERE);
    self->lookups = lookups;
    self->bans = bans_new(plugin);
    return self;
}

static reader reader_for(const events *self, int64_t account, const ndfc_value *answers)
{
    return (reader){
        .chat.account = account,
        .bot_name = ndfc_get_text(ndfc_get(ndfc_setup(self->plugin), "bot"), "name"),
        .max_file_bytes = kit_media_max_bytes(self->plugin),
        .answers = answers,
    };
}

static void fill_take(events *self, kit_place *place, incoming news)
{
    if (ndfc_has(news.params, "message"))
        kit_media_post_take(self->media, place, news.params);
    else
        kit_place_fill_take(place, news.method, news.params);
}

/* Waiting */

static void waiting_free(events *self, waiting *item)
{
    DL_DELETE(self->waiting, item);
    ndfc_timer_cancel(item->timer);
    ndfc_free(item->event);
    ndfc_free(item->upload);
    ndfc_free(item->answers);
    free(item->id);
    free(item);
}

static void end_take(events *self, waiting *item, incoming news)
{
    kit_place *place = item->place;
    waiting_free(self, item);
    kit_place_watch(place, NULL, NULL, NULL);
    fill_take(self, place, news);
}

/* Remembers a file that is about to be posted. Returns false if it was already posted, as a notice
 * where this is a message, or the other way round. */
static bool is_first_report(events *self, const ndfc_value *post, bool is_notice)
{
    bool has_words = *ndfc_get_text(ndfc_get(post, "message"), "text");
    if (!has_words && uploads_is_double(&self->uploads, post, is_notice, kit_now(self->plugin)))
        return false;
    uploads_add(&self->uploads, post, is_notice, kit_now(self->plugin));
    return true;
}

static incoming read_again(const waiting *item, reader *reader)
{
    if (ban_is_changed_by(item->event, item->account))
        return (incoming){"notify", bans_read(item->events->bans, reader, item->event, item->id)};
    return incoming_read(reader, item->event, item->id);
}

static lookups_found on_found;

/* Reads the event again with the answers so far. It stops when a question has to be waited for, or
 * when none is left and the event is handed on. */
static void advance(events *self, waiting *item)
{
    while (item->open == 0) {
        reader reader = reader_for(self, item->account, item->answers);
        incoming news = read_again(item, &reader);
        if (!reader.wanted) {
            if (item->upload && !is_first_report(self, item->upload, true))
                ndfc_replace_take(&news.params, NULL);
            end_take(self, item, news);
            return;
        }
        for (size_t i = 0; i < ndfc_count(reader.wanted); i++) {
            const char *key = ndfc_key_at(reader.wanted, i);
            ndfc_set(item->answers, key, NULL);
            if (kit_now(self->plugin) < item->ask_until)
                item->open += lookups_ask(self->lookups, item->account, key,
                                          ndfc_at(reader.wanted, i), on_found, item);
        }
        ndfc_free(reader.wanted);
        ndfc_free(news.params);
    }
}

static void on_found(void *context, const char *key, const ndfc_value *data)
{
    waiting *item = context;
    ndfc_set(item->answers, key, data);
    item->open--;
    advance(item->events, item);
}

static void begin(void *context)
{
    waiting *item = context;
    int64_t timeout_ms = ndfc_get_int(ndfc_config(item->events->plugin), "lookup_timeout_ms");
    item->timer = NULL;
    item->ask_until = kit_now(item->events->plugin) + ASKING_TIMEOUTS * timeout_ms;
    advance(item->events, item);
}

static void on_first(void *context)
{
    waiting *item = context;
    item->timer = ndfc_after(item->events->plugin, item->not_before - kit_now(item->events->plugin),
                             begin, item);
}

static void hold(events *self, qq_chat chat, const ndfc_value *event, const char *id,
                 const ndfc_value *upload)
{
    ndfc_value *stream_id = qq_chat_stream(chat);
    waiting *item = ndfc_alloc(sizeof *item);
    *item = (waiting){
        .events = self,
        .account = chat.account,
        .event = ndfc_share(event),
        .id = ndfc_strdup(id),
        .place = kit_poster_reserve(self->poster, ndfc_as_text(stream_id)),
        .upload = ndfc_share(upload),
        .answers = ndfc_map(),
        .not_before = kit_now(self->plugin) + (upload ? UPLOAD_WAIT_MS : 0),
    };
    DL_APPEND(self->waiting, item);
    kit_place_watch(item->place, on_first, NULL, item);
    ndfc_free(stream_id);
}

/* Arriving */

/* The message about a file has come, so the notice of it need wait no longer. */
static void drop_notice_of(events *self, const ndfc_value *post)
{
    waiting *item = NULL;
    DL_FOREACH (self->waiting, item) {
        if (item->upload && item->open == 0 && uploads_match(post, item->upload)) {
            end_take(self, item, (incoming){0});
            return;
        }
    }
}

static void lift_disproved_ban(events *self, qq_chat chat, const ndfc_value *message,
                               const char *stream_id)
{
    ban state = bans_of(self->bans, stream_id);
    if (!ban_is_disproved_by(state, message))
        return;
    ndfc_value *lift =
        NDFC_MAP({"notice_type", ndfc_text("group_ban")}, {"sub_type", ndfc_text("lift_ban")},
                 {"group_id", ndfc_int(chat.peer)});
    char *id = ndfc_format("lifted-%" PRId64, state.group_since);
    hold(self, chat, lift, id, NULL);
    free(id);
    ndfc_free(lift);
}

static bool is_news(events *self, const ndfc_value *post, bool is_upload)
{
    if (is_upload)
        return !uploads_is_double(&self->uploads, post, true, kit_now(self->plugin));
    if (!uploads_is_file(post))
        return true;
    drop_notice_of(self, post);
    return is_first_report(self, post, false);
}

static void add(events *self, int64_t account, const ndfc_value *event, const char *id)
{
    reader reader = reader_for(self, account, NULL);
    incoming news = incoming_read(&reader, event, id);
    const char *stream_id = ndfc_get_text(news.params, "stream_id");
    bool is_upload = incoming_is_upload(event);
    if (news.method && is_news(self, news.params, is_upload)) {
        lift_disproved_ban(self, reader.chat, event, stream_id);
        if (reader.wanted || is_upload)
            hold(self, reader.chat, event, id, is_upload ? news.params : NULL);
        else
            fill_take(self, kit_poster_reserve(self->poster, stream_id),
                      (incoming){news.method, ndfc_share(news.params)});
    }
    ndfc_free(reader.wanted);
    ndfc_free(news.params);
}

void events_add(events *self, origin from, const ndfc_value *event)
{
    if (incoming_is_message(event)) {
        add(self, from.account, event, "");
        return;
    }
    if (!ndfc_is(event, "post_type", "notice") && !ndfc_is(event, "post_type", "request"))
        return;
    char *id = repeats_name(&self->repeats, from.connection, event);
    if (id && ban_is_changed_by(event, from.account))
        hold(self, qq_chat_of(event, from.account), event, id, NULL);
    else if (id)
        add(self, from.account, event, id);
    free(id);
}

/* Ending */

void events_finish(events *self)
{
    while (self->waiting) {
        self->waiting->ask_until = 0;
        advance(self, self->waiting);
    }
    kit_media_finish(self->media);
    self->media = NULL;
}

void events_free(events *self)
{
    if (!self)
        return;
    while (self->waiting)
        waiting_free(self, self->waiting);
    kit_media_free(self->media);
    bans_free(self->bans);
    uploads_clear(&self->uploads);
    free(self);
}
