/* Keeps a connection to the server, and takes its events to the host.
 *
 * The position is saved every few seconds, and only at a moment when the host has all that was
 * read. After a crash the server therefore repeats some events, which the host knows by their ids.
 *
 * A server that has restarted counts from 0 again, and so would pass over what it has up to our
 * position. A connection therefore asks for all that the server has kept. If that begins with an
 * event from the past, there was no restart, and it connects again and asks only for the rest. */
#include <inttypes.h>
#include <stdlib.h>

#include "plugins/kit/backoff.h"
#include "plugins/kit/clock.h"
#include "plugins/satori/chats.h"
#include "plugins/satori/incoming.h"
#include "plugins/satori/link.h"
#include "plugins/satori/logins.h"
#include "plugins/satori/position.h"

#define POSITION_KEY "satori.position"

enum {
    MAX_RETRY_MS = 2000, /* Koishi drops what people write until we are back */
    REFERRER_MS = 60 * 1000,
};

struct intake {
    satori *bot;
    satori_link *link;
    bool wants_all; /* the link has asked for all that the server has kept */
    position position;
    int64_t saved;
    ndfc_value *proxy_urls;
    kit_backoff backoff;
    ndfc_timer *retry;
    ndfc_timer *tick;
    bool is_paused;
};

/* Health */

static void report_logins(const satori *bot)
{
    ndfc_value *report = logins_report(bot->logins);
    ndfc_report_chats_take(bot->plugin, ndfc_share(ndfc_get(report, "private_chats")),
                           ndfc_get_text(report, "health"), "%s", ndfc_get_text(report, "detail"));
    ndfc_free(report);
}

static void report_outage(satori *bot, const char *health, const char *why)
{
    bot->is_connected = false;
    ndfc_fail(&bot->outage, "%s", why);
    ndfc_report(bot->plugin, health, "%s", why);
}

/* The position */

static void on_saved(void *context, const ndfc_value *answer, const char *error)
{
    satori *bot = context;
    (void)answer;
    if (error && bot->intake)
        bot->intake->saved = -1;
}

static void save(intake *self)
{
    if (self->position.read == self->saved)
        return;
    self->saved = self->position.read;
    ndfc_value *value = position_write(&self->position);
    ndfc_set_take(value, "url", ndfc_text(self->bot->url));
    ndfc_ask_take(self->bot->plugin, "save",
                  NDFC_MAP({"key", ndfc_text(POSITION_KEY)}, {"value", value}), on_saved,
                  self->bot);
}

static void on_drained(void *context)
{
    satori *bot = context;
    if (bot->intake)
        save(bot->intake);
}

static void tick(void *context)
{
    intake *self = context;
    satori *bot = self->bot;
    self->tick = ndfc_after(bot->plugin, ndfc_get_int(ndfc_config(bot->plugin), "ping_interval_ms"),
                            tick, self);
    if (bot->is_connected && !self->is_paused)
        position_tick(&self->position);
    kit_poster_when_drained(bot->adapter.poster, on_drained, bot);
}

/* Events */

/* The answer to a notice has no message to bring the referrer along. */
static void keep_referrer(satori *bot, const char *stream_id, const ndfc_value *event)
{
    ndfc_value *route = chats_route_of(event);
    ndfc_set_take(route, "until", ndfc_int(kit_now(bot->plugin) + REFERRER_MS));
    if (ndfc_has(route, "referrer"))
        recent_set(&bot->chats, "notice", stream_id, route);
    ndfc_free(route);
}

const ndfc_value *intake_referrer(const satori *bot, const char *stream_id)
{
    const ndfc_value *route = recent_get(bot->chats, "notice", stream_id);
    return kit_now(bot->plugin) < ndfc_get_int(route, "until") ? ndfc_get(route, "referrer") : NULL;
}

/* kit_media explains each download that fails, but these are never tried. */
static void explain_refused(const char *stream_id, const ndfc_value *files)
{
    for (size_t i = 0; i < ndfc_count(files); i++) {
        const ndfc_value *file = ndfc_at(files, i);
        bool is_only_named = ndfc_is(file, "kind", "video") || ndfc_is(file, "kind", "forward");
        if (!is_only_named && !ndfc_has(file, "url") && !ndfc_has(file, "data"))
            ndfc_log("left out a %s in %s: it is too large, or its address is not allowed",
                     ndfc_has(file, "kind") ? "file" : "picture", stream_id);
    }
}

static void forward_event(intake *self, const ndfc_value *event)
{
    satori *bot = self->bot;
    size_t max_bytes = kit_media_max_bytes(bot->plugin);
    incoming_setting setting = {ndfc_get(ndfc_setup(bot->plugin), "bot"),
                                bot->logins,
                                {bot->api, self->proxy_urls, max_bytes},
                                &bot->chats};
    incoming news = incoming_read(&setting, event);
    const char *stream_id = ndfc_get_text(news.params, "stream_id");
    if (ndfc_has(news.params, "kind"))
        keep_referrer(bot, stream_id, event);
    const ndfc_value *message = ndfc_get(news.params, "message");
    explain_refused(stream_id, ndfc_get(message, "images"));
    explain_refused(stream_id, ndfc_get(message, "attachments"));
    if (news.problem)
        ndfc_log("skipped a %s event: %s", ndfc_get_text(event, "type"), news.problem);
    else if (message)
        kit_media_post_take(bot->media, kit_poster_reserve(bot->adapter.poster, stream_id),
                            news.params);
    else if (news.method)
        kit_post_take(bot->adapter.poster, news.method, news.params);
}

static void dial(intake *self, bool wants_all);

static void on_event(intake *self, const ndfc_value *event)
{
    sighting seen = position_sight(event);
    if (position_is_past(&self->position, seen)) {
        if (self->wants_all)
            dial(self, false);
        return;
    }
    if (logins_follow(&self->bot->logins, event))
        report_logins(self->bot);
    /* The event goes first, or the position could be saved without it. */
    forward_event(self, event);
    if (!position_see(&self->position, seen))
        return;
    self->saved = -1;
    if (seen.number > 0)
        ndfc_log("the Satori server has restarted, and its events before number %" PRId64
                 " have not reached the bot",
                 seen.number);
}

/* The connection */

static void on_ready(intake *self, const ndfc_value *body)
{
    satori *bot = self->bot;
    bool is_first = self->position.read < 0;
    position_connect(&self->position);
    if (is_first)
        save(self);
    kit_backoff_reset(&self->backoff);
    bot->is_connected = true;
    logins_reset(&bot->logins, ndfc_get(body, "logins"));
    report_logins(bot);
}

static void on_received(void *context, int64_t opcode, const ndfc_value *body)
{
    intake *self = context;
    if (opcode == LINK_READY || opcode == LINK_META)
        ndfc_replace_take(&self->proxy_urls, ndfc_share(ndfc_get(body, "proxy_urls")));
    if (opcode == LINK_READY)
        on_ready(self, body);
    else if (opcode == LINK_EVENT)
        on_event(self, body);
}

static void retry(intake *self, void (*step)(void *context))
{
    int64_t pause_ms = kit_backoff_next(&self->backoff);
    self->retry = ndfc_after(self->bot->plugin, pause_ms < MAX_RETRY_MS ? pause_ms : MAX_RETRY_MS,
                             step, self);
}

static void start_over(void *context)
{
    intake *self = context;
    self->retry = NULL;
    dial(self, true);
}

static void on_ended(void *context, const char *health, const char *why)
{
    intake *self = context;
    self->link = NULL;
    report_outage(self->bot, health, why);
    retry(self, start_over);
}

static void dial(intake *self, bool wants_all)
{
    static const link_handlers handlers = {on_received, on_ended};
    link_close(self->link);
    self->wants_all = wants_all;
    self->link = link_open(self->bot, self->position.read, wants_all, &handlers, self);
    link_pause(self->link, self->is_paused);
}

static void load(void *context);

static void on_loaded(void *context, const ndfc_value *saved, const char *error)
{
    satori *bot = context;
    intake *self = bot->intake;
    if (!self)
        return;
    if (error) {
        retry(self, load);
        return;
    }
    if (ndfc_is(saved, "url", bot->url))
        position_load(&self->position, saved);
    self->saved = self->position.read;
    dial(self, true);
    tick(self);
}

static void load(void *context)
{
    intake *self = context;
    self->retry = NULL;
    ndfc_ask_take(self->bot->plugin, "load", NDFC_MAP({"key", ndfc_text(POSITION_KEY)}), on_loaded,
                  self->bot);
}

intake *intake_new(satori *bot)
{
    intake *self = ndfc_alloc(sizeof *self);
    *self = (intake){.bot = bot, .position.read = -1, .saved = -1};
    report_outage(bot, "connecting", "connecting to the Satori server");
    self->retry = ndfc_after(bot->plugin, 0, load, self);
    return self;
}

void intake_pause(intake *self, bool is_paused)
{
    self->is_paused = is_paused;
    link_pause(self->link, is_paused);
}

void intake_free(intake *self)
{
    if (!self)
        return;
    link_close(self->link);
    ndfc_timer_cancel(self->retry);
    ndfc_timer_cancel(self->tick);
    ndfc_free(self->proxy_urls);
    free(self);
}
