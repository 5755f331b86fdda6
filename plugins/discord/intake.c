/* Takes the gateway's events to the host.
 *
 * Events are read in their order. One whose server must be looked up keeps the rest waiting for
 * that moment, which happens about once for each server after a restart. Those of a channel that is
 * not ready wait apart, in holds.c, and come back here. What is read goes to the poster, where each
 * conversation goes at its own pace. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utlist.h>

#include "plugins/discord/bookmarks.h"
#include "plugins/discord/discord.h"
#include "plugins/discord/dispatch.h"
#include "plugins/kit/clock.h"

enum {
    MAX_WAIT_MS = 15 * 1000, /* an event that has waited this long is read as it is */
};

event *event_new(const discord *bot, const char *type, const ndfc_value *data)
{
    event *event = ndfc_alloc(sizeof *event);
    *event = (struct event){ndfc_strdup(type), ndfc_share(data), ndfc_share(bot->session),
                            bot->sequence, kit_now(bot->plugin)};
    return event;
}

void event_free(event **list, event *event)
{
    DL_DELETE(*list, event);
    free(event->type);
    ndfc_free(event->data);
    ndfc_free(event->session);
    free(event);
}

/* Reading */

static void tell_take(void *context, const char *method, ndfc_value *params)
{
    discord *bot = context;
    const event *event = bot->events;
    char *stream_id = ndfc_strdup(ndfc_get_text(params, "stream_id"));
    kit_place *place = kit_poster_reserve(bot->adapter.poster, stream_id);
    bool is_post = strcmp(method, "post") == 0;
    bool is_message = is_post && strcmp(event->type, "MESSAGE_CREATE") == 0;
    if (is_message)
        kit_media_post_take(bot->media, place, params);
    else if (is_post)
        placeholders_post_take(bot, event->data, place, params);
    else
        kit_place_fill_take(place, method, params);
    if (!is_message) /* A message gets its job in move_bookmark. */
        jobs_await(jobs_add(bot, event->job), stream_id, (progress){0});
    free(stream_id);
}

/* Gives the bot's timeouts as they are after the event. */
static ndfc_value *tell_host(discord *bot, const event *event)
{
    const ndfc_value *names = ndfc_get(ndfc_setup(bot->plugin), "bot");
    dispatch_reader reader = {
        .directory = bot->directory,
        .my_name = ndfc_get_text(names, "name"),
        .command_prefix = ndfc_get_text(names, "command_prefix"),
        .commands = bot->saved.commands,
        .max_bytes = (int64_t)kit_media_max_bytes(bot->plugin),
        .sees_members = ndfc_get_int(event->session, "intents") & INTENT_MEMBERS,
        .is_late = event->is_late,
        .timeouts = ndfc_share(ndfc_get(bot->position, "timeouts")),
        .now = (double)time(NULL),
        .tell_take = tell_take,
        .context = bot,
    };
    char *id = event->is_late ? ndfc_strdup(discord_id_in(event->data, "id"))
                              : ndfc_format("%.64s.%" PRId64, ndfc_get_text(event->session, "id"),
                                            event->sequence);
    dispatch_read(&reader, event->type, event->data, id);
    free(id);
    return reader.timeouts;
}

/* The bookmark moves once the host has all that was read in the conversation up to here. */
static void move_bookmark(discord *bot, const event *event)
{
    bool is_message = strcmp(event->type, "MESSAGE_CREATE") == 0;
    const char *channel = discord_id_in(event->data, "channel_id");
    ndfc_value *chat =
        is_message || event->gaps
            ? directory_chat(bot->directory, discord_id_in(event->data, "guild_id"), channel)
            : NULL;
    if (!chat)
        return;
    const char *stream_id = ndfc_get_text(chat, "stream_id");
    if (is_message && bookmarks_note(&bot->saved.bookmarks, stream_id, event->data))
        saved_store_next(bot);

    progress progress = {.gaps = event->gaps};
    discord_id_read(channel, progress.channel);
    discord_id_read(discord_id_in(event->data, "id"), progress.message);
    jobs_await(jobs_add(bot, event->job), stream_id, progress);
    ndfc_free(chat);
}

static void set_in_position_take(discord *bot, const char *key, ndfc_value *value)
{
    ndfc_value *position = bot->position ? ndfc_copy(bot->position) : ndfc_map();
    ndfc_set_take(position, key, value);
    ndfc_replace_take(&bot->position, position);
}

static void advance_position(discord *bot, const event *event)
{
    bool is_new_session = event->session != ndfc_get(bot->position, "session");
    set_in_position_take(bot, "session", ndfc_share(event->session));
    set_in_position_take(bot, "sequence", ndfc_int(event->sequence));
    if (!is_new_session) {
        saved_store_soon(bot);
        return;
    }
    bookmarks_open_gap(bot->saved.bookmarks);
    saved_store(bot, NULL);
    holds_catch_up(bot);
}

static void read_first(discord *bot)
{
    event *event = bot->events;
    ndfc_value *timeouts = tell_host(bot, event);
    move_bookmark(bot, event);
    set_in_position_take(bot, "timeouts", timeouts);
    if (event->job)
        jobs_remove(bot, event->job);
    if (!event->was_held)
        advance_position(bot, event);
    event_free(&bot->events, event);
}

static bool set_first_aside(discord *bot)
{
    event *event = bot->events;
    if (event->was_held || !holds_wants(bot, event))
        return false;
    event->job = jobs_add(bot, NULL);
    advance_position(bot, event);
    DL_DELETE(bot->events, event);
    holds_add(bot, event);
    return true;
}

/* Looking up a server */

static void on_looked_up(void *context, const api_answer *answer)
{
    discord *bot = context;
    if (answer->is_ok)
        directory_learn(bot->directory, bot->lookup, answer->result);
    else
        ndfc_log("going on without the lookup of %s: %s", bot->lookup, answer->problem.text);
    ndfc_assign(&bot->lookup, NULL);
    intake_advance(bot);
}

static bool waits_for_lookup(discord *bot, const event *event)
{
    int64_t now = kit_now(bot->plugin);
    if (bot->lookup || now > event->queued_at + MAX_WAIT_MS)
        return bot->lookup != NULL;
    bot->lookup = directory_wanted(bot->directory, event->type, event->data, (double)now / 1000);
    if (bot->lookup)
        api_call_take(bot, (api_call){
                               .method = "GET",
                               .path = ndfc_strdup(bot->lookup),
                               .timeout_ms = LOOKUP_TIMEOUT_MS,
                               .answered = on_looked_up,
                               .context = bot,
                           });
    return bot->lookup != NULL;
}

/* The queue */

void intake_advance(discord *bot)
{
    while (bot->events) {
        directory_note(bot->directory, bot->events->type, bot->events->data);
        if (set_first_aside(bot))
            continue;
        if (bot->http && waits_for_lookup(bot, bot->events))
            return;
        read_first(bot);
    }
}

void intake_add(discord *bot, const char *type, const ndfc_value *data)
{
    event *event = event_new(bot, type, data);
    DL_APPEND(bot->events, event);
    if (event == bot->events)
        intake_advance(bot);
}

void intake_put_back(discord *bot, event *events)
{
    for (event *event = events; event; event = event->next) {
        event->was_held = true;
        event->queued_at = kit_now(bot->plugin);
    }
    DL_CONCAT(events, bot->events);
    bot->events = events;
    intake_advance(bot);
}

void intake_free_all(discord *bot)
{
    while (bot->events)
        event_free(&bot->events, bot->events);
    while (bot->jobs)
        jobs_remove(bot, bot->jobs);
    free(bot->lookup);
}
