/* Takes the gateway's events to the host, and knows how far the host has come.
 *
 * Events are read in their order. One that needs a lookup holds up the rest for that moment, which
 * happens about once for each server after a restart. What is read goes to the poster, where each
 * conversation goes at its own pace, and is a job until the host has answered it. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utlist.h>

#include "plugins/discord/discord.h"
#include "plugins/discord/dispatch.h"
#include "plugins/kit/clock.h"

enum {
    LOOKUP_TIMEOUT_MS = 10 * 1000,
    PATIENCE_MS = 15 * 1000, /* an event that has waited this long is read as it is */
};

typedef struct event {
    char *type;
    ndfc_value *data;
    ndfc_value *session;
    int64_t sequence;
    int64_t received_at;
    char *lookup; /* the path that is being asked for */
    struct event *prev, *next;
} event;

typedef struct job {
    discord *bot;
    ndfc_value *position; /* before its event */
    kit_place *end;       /* an empty place behind it, which comes first when the job is done */
    struct job *prev, *next;
} job;

/* Jobs */

static void job_free(discord *bot, job *job)
{
    DL_DELETE(bot->jobs, job);
    ndfc_free(job->position);
    free(job);
}

static void on_done(void *context)
{
    job *job = context;
    discord *bot = job->bot;
    kit_place *end = job->end;
    job_free(bot, job);
    saved_store_soon(bot);
    kit_place_fill_take(end, NULL, NULL);
}

static void tell_take(void *context, const char *method, ndfc_value *params)
{
    discord *bot = context;
    const char *stream_id = ndfc_get_text(params, "stream_id");
    kit_place *place = kit_poster_reserve(bot->adapter.poster, stream_id);
    job *job = ndfc_alloc(sizeof *job);
    *job = (struct job){bot, ndfc_share(bot->position),
                        kit_poster_reserve(bot->adapter.poster, stream_id)};
    DL_APPEND(bot->jobs, job);
    kit_place_watch(job->end, on_done, NULL, job);

    if (strcmp(method, "post") != 0)
        kit_place_fill_take(place, method, params);
    else if (strcmp(bot->events->type, "INTERACTION_CREATE") == 0)
        placeholders_post_take(bot, bot->events->data, place, params);
    else
        kit_media_post_take(bot->media, place, params);
}

/* Nothing of an earlier session can be sent again, so its jobs do not count. */
const ndfc_value *intake_stored_position(const discord *bot)
{
    for (const job *job = bot->jobs; job; job = job->next)
        if (ndfc_get(job->position, "session") == ndfc_get(bot->position, "session"))
            return job->position;
    return bot->position;
}

/* Events */

static void event_free(discord *bot, event *event)
{
    DL_DELETE(bot->events, event);
    free(event->type);
    free(event->lookup);
    ndfc_free(event->data);
    ndfc_free(event->session);
    free(event);
}

static void read_first(discord *bot)
{
    event *event = bot->events;
    const ndfc_value *config = ndfc_config(bot->plugin);
    const ndfc_value *names = ndfc_get(ndfc_setup(bot->plugin), "bot");
    dispatch_reader reader = {
        .directory = bot->directory,
        .my_name = ndfc_get_text(names, "name"),
        .command_prefix =
            ndfc_get_bool(config, "slash_commands") ? ndfc_get_text(names, "command_prefix") : NULL,
        .max_bytes = 1024 * ndfc_get_int(config, "media_max_kb"),
        .sees_members = ndfc_get_bool(config, "server_members"),
        .timeouts = ndfc_share(ndfc_get(bot->position, "timeouts")),
        .now = (double)time(NULL),
        .tell_take = tell_take,
        .context = bot,
    };
    char *id = ndfc_format("%.64s.%" PRId64, ndfc_get_text(event->session, "id"), event->sequence);
    dispatch_read(&reader, event->type, event->data, id);
    free(id);

    bool is_new_session = event->session != ndfc_get(bot->position, "session");
    ndfc_replace_take(&bot->position, NDFC_MAP({"session", ndfc_share(event->session)},
                                               {"sequence", ndfc_int(event->sequence)},
                                               {"timeouts", reader.timeouts}));
    event_free(bot, event);
    if (is_new_session)
        saved_store(bot, NULL);
    else
        saved_store_soon(bot);
}

static void on_looked_up(void *context, const api_answer *answer)
{
    discord *bot = context;
    if (answer->is_ok)
        directory_learn(bot->directory, bot->events->lookup, answer->result);
    else
        ndfc_log("going on without the lookup of %s: %s", bot->events->lookup,
                 answer->problem.text);
    ndfc_assign(&bot->events->lookup, NULL);
    intake_advance(bot);
}

static bool looks_up(discord *bot, event *event)
{
    int64_t now = kit_now(bot->plugin);
    if (event->lookup || now > event->received_at + PATIENCE_MS)
        return event->lookup != NULL;
    event->lookup = directory_wanted(bot->directory, event->type, event->data, (double)now / 1000);
    if (event->lookup)
        api_call_take(bot, (api_call){
                               .method = "GET",
                               .path = ndfc_strdup(event->lookup),
                               .timeout_ms = LOOKUP_TIMEOUT_MS,
                               .answered = on_looked_up,
                               .context = bot,
                           });
    return event->lookup != NULL;
}

void intake_advance(discord *bot)
{
    while (bot->events) {
        directory_note(bot->directory, bot->events->type, bot->events->data);
        if (bot->http && looks_up(bot, bot->events))
            return;
        read_first(bot);
    }
}

void intake_add(discord *bot, const char *type, const ndfc_value *data)
{
    event *event = ndfc_alloc(sizeof *event);
    *event = (struct event){ndfc_strdup(type), ndfc_share(data), ndfc_share(bot->session),
                            bot->sequence, kit_now(bot->plugin)};
    DL_APPEND(bot->events, event);
    if (event == bot->events)
        intake_advance(bot);
}

void intake_free_all(discord *bot)
{
    while (bot->events)
        event_free(bot, bot->events);
    while (bot->jobs)
        job_free(bot, bot->jobs);
}
