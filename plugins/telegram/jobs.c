/* What is on its way to the host: a `post`, an `edit` or a `notify` each. The poster keeps the jobs
 * of one conversation in order, and this list remembers each until the host has answered it. */
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "plugins/kit/clock.h"
#include "plugins/telegram/message.h"
#include "plugins/telegram/telegram.h"

enum {
    MAX_ALBUM_PARTS = 10,
    CLOCK_SLACK_MS = 50,
};

typedef struct job {
    telegram *bot;
    const char *method;
    ndfc_value *params;
    kit_place *place;
    kit_place *end; /* an empty place behind it, which comes first when the job is done */
    char *album;    /* while that takes parts */
    size_t parts;
    int64_t last_part_at;
    bool is_started;
    bool is_fresh;
    bool is_slow;
    struct job *prev, *next;
} job;

static void job_free(telegram *bot, job *job)
{
    DL_DELETE(bot->jobs, job);
    ndfc_free(job->params);
    free(job->album);
    free(job);
}

static void on_done(void *context)
{
    job *job = context;
    telegram *bot = job->bot;
    kit_place *end = job->end;
    job_free(bot, job);
    kit_place_fill_take(end, NULL, NULL);
    poll_job_done(bot);
}

static void on_role(void *context, const char *role)
{
    job *job = context;
    job->is_slow = files_are_wanted(job->params);
    files_post_take(job->bot, job->place,
                    role ? message_with_take(job->params, "sender_role", ndfc_text(role))
                         : ndfc_share(job->params));
}

static void start(job *job)
{
    job->is_started = true;
    if (strcmp(job->method, "post") != 0) {
        kit_place_fill_take(job->place, job->method, ndfc_share(job->params));
        return;
    }

    chat_address address;
    chat_read(&job->bot->account, ndfc_get_text(job->params, "stream_id"), &address);
    int64_t user = chat_number(ndfc_get_text(ndfc_get(job->params, "message"), "sender_id"));
    job->is_slow = true;
    if (user && chat_is_group(address))
        roles_ask(job->bot, address.chat, user, on_role, job);
    else
        on_role(job, NULL);
}

void jobs_add_take(telegram *bot, const char *method, ndfc_value *params, const char *album)
{
    const char *stream_id = ndfc_get_text(params, "stream_id");
    bool is_fresh = true;
    job *job;
    DL_FOREACH (bot->jobs, job) {
        if (!ndfc_is(job->params, "stream_id", stream_id))
            continue;
        if (job->album && strcmp(job->album, album) == 0 && job->parts < MAX_ALBUM_PARTS) {
            ndfc_replace_take(&job->params, message_join(job->params, params));
            ndfc_free(params);
            job->parts++;
            job->last_part_at = kit_now(bot->plugin);
            return;
        }
        /* No round waits for a job that stands behind one which is known to be slow. */
        is_fresh = is_fresh && job->is_fresh;
    }

    job = ndfc_alloc(sizeof *job);
    *job = (struct job){bot,
                        method,
                        params,
                        .parts = 1,
                        .last_part_at = kit_now(bot->plugin),
                        .is_fresh = is_fresh};
    job->place = kit_poster_reserve(bot->adapter.poster, stream_id);
    job->end = kit_poster_reserve(bot->adapter.poster, stream_id);
    kit_place_watch(job->end, on_done, NULL, job);
    DL_APPEND(bot->jobs, job);
    if (album[0])
        job->album = ndfc_strdup(album);
    else
        start(job);
}

bool jobs_close_albums(telegram *bot)
{
    bool has_closed = false;
    for (job *job = bot->jobs; job; job = job->next) {
        bool is_quiet =
            kit_now(bot->plugin) - job->last_part_at + CLOCK_SLACK_MS >= 1000LL * ALBUM_SECONDS;
        if (job->album && (is_quiet || job->parts == MAX_ALBUM_PARTS)) {
            ndfc_assign(&job->album, NULL);
            has_closed = true;
        }
    }
    return has_closed;
}

jobs_summary jobs_summarize(const telegram *bot)
{
    jobs_summary summary = {0};
    for (const job *job = bot->jobs; job; job = job->next) {
        summary.count++;
        summary.has_fresh |= job->is_fresh;
        summary.has_slow |= job->is_slow;
        summary.has_album |= !job->is_started;
    }
    return summary;
}

ndfc_value *jobs_to_save(const telegram *bot)
{
    ndfc_value *saved = ndfc_list();
    for (const job *job = bot->jobs; job; job = job->next)
        ndfc_push_take(saved, NDFC_MAP({"method", ndfc_text(job->method)},
                                       {"params", ndfc_share(job->params)},
                                       {"album", ndfc_text(job->album)}));
    return saved;
}

void jobs_saved(telegram *bot)
{
    for (job *job = bot->jobs; job; job = job->next) {
        job->is_fresh = false;
        if (!job->is_started && !job->album)
            start(job);
    }
}

void jobs_restore(telegram *bot, const ndfc_value *saved)
{
    static const char *const methods[] = {"post", "edit", "notify"};
    for (size_t i = 0; i < ndfc_count(saved); i++) {
        const ndfc_value *job = ndfc_at(saved, i);
        for (size_t m = 0; m < NDFC_COUNT(methods); m++)
            if (ndfc_is(job, "method", methods[m]))
                jobs_add_take(bot, methods[m], ndfc_share(ndfc_get(job, "params")),
                              ndfc_get_text(job, "album"));
    }
    jobs_saved(bot);
}

void jobs_free_all(telegram *bot)
{
    while (bot->jobs)
        job_free(bot, bot->jobs);
}
