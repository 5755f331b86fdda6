/* What the host does not have yet. Each job keeps the saved position before its event, so that
 * after a crash Discord sends the event again. They stand in the order of their positions. */
#include <stdlib.h>
#include <utlist.h>

#include "plugins/discord/bookmarks.h"
#include "plugins/discord/discord.h"

struct job {
    discord *bot;
    ndfc_value *position;
    progress progress;
    kit_place *end; /* an empty place, which comes first in its conversation when the job is done */
    job *prev, *next;
};

job *jobs_add(discord *bot, job *beside)
{
    job *job = ndfc_alloc(sizeof *job);
    *job = (struct job){bot, ndfc_share(beside ? beside->position : bot->position)};
    DL_PREPEND_ELEM(bot->jobs, beside, job);
    return job;
}

void jobs_remove(discord *bot, job *job)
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
    bookmarks_move(bot->saved.bookmarks, job->progress.channel, job->progress.message);
    bookmarks_close_gaps(bot->saved.bookmarks, job->progress.channel, job->progress.gaps);
    jobs_remove(bot, job);
    saved_store_soon(bot);
    kit_place_fill_take(end, NULL, NULL);
}

void jobs_await(job *job, const char *stream_id, progress progress)
{
    job->progress = progress;
    job->end = kit_poster_reserve(job->bot->adapter.poster, stream_id);
    kit_place_watch(job->end, on_done, NULL, job);
}

/* Nothing of an earlier session can be sent again, so its jobs do not count. */
const ndfc_value *jobs_stored_position(const discord *bot)
{
    for (const job *job = bot->jobs; job; job = job->next)
        if (ndfc_get(job->position, "session") == ndfc_get(bot->position, "session"))
            return job->position;
    return bot->position;
}
