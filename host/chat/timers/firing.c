#include "chat/timers/firing.h"

#include <inttypes.h>
#include <stdlib.h>

#include <utlist.h>

#include "base/dice.h"
#include "base/log.h"
#include "chat/conversation/people.h"
#include "chat/conversation/schedule.h"
#include "chat/outbox/handler_reply.h"
#include "chat/outbox/review.h"
#include "chat/timers/calendar.h"
#include "store/conversations.h"
#include "store/timers.h"

enum {
    LONGEST_PAUSE_MS = 10 * MINUTE_MS,
    /* A superseded timer is not listed and holds up its successor, so its tries must end. */
    SUPERSEDED_TRIES = 5,
};

typedef struct firing {
    chat *chat;
    timer_row row; /* as it was at the start */
    firing_ended *ended;
    run *run; /* NULL for a bare call, which has the next two */
    seam_scope scope;
    seam seam;
    struct firing *prev, *next;
} firing;

typedef struct timer_run {
    run run;
    review review;
    firing *firing; /* NULL in a replay */
} timer_run;

static void firing_free(firing *firing)
{
    if (!firing)
        return;
    DL_DELETE(firing->chat->firings, firing);
    firing->ended(firing->chat);
    seam_close(&firing->seam);
    ndfc_free(firing->scope.common);
    timer_row_clear(&firing->row);
    free(firing);
}

static ndfc_value *params_of(const timer_row *row)
{
    return NDFC_MAP({FIELD_KEY, ndfc_text(row->key)}, {FIELD_DATA, ndfc_share(row->data)},
                    {FIELD_DUE, ndfc_float((double)row->due_ms / SECOND_MS)});
}

static uint64_t seed_of(const chat *chat, const timer_row *row)
{
    return dice_mix(dice_mix(chat->seed, (uint64_t)row->id), (uint64_t)row->due_ms);
}

/* These two read the row again, since it may have been replaced or cancelled meanwhile. */
static void note_answer(const firing *firing)
{
    store *store = firing->chat->store;
    int64_t now_ms = clock_now_ms(firing->chat->clock);
    timer_row row = store_timer(store, firing->row.id);
    if (!*row.cron || row.is_superseded)
        store_remove_timer(store, row.id);
    else if (row.due_ms == firing->row.due_ms) /* Otherwise the calendar has moved it. */
        store_set_timer_due(store, row.id,
                            calendar_next_ms(row.cron, now_ms > row.due_ms ? now_ms : row.due_ms));
    store_hurry(store); /* A crash before the commit repeats what the handler did elsewhere. */
    timer_row_clear(&row);
}

/* Returns the pause before the next try, or 0 if there is none. */
static int64_t note_failure(const firing *firing)
{
    store *store = firing->chat->store;
    timer_row row = store_timer(store, firing->row.id);
    int64_t pause_ms = row.tries < 10 ? SECOND_MS << row.tries : LONGEST_PAUSE_MS;
    if (!row.id || (row.is_superseded && row.tries + 1 >= SUPERSEDED_TRIES)) {
        store_remove_timer(store, row.id);
        pause_ms = 0;
    } else {
        store_postpone_timer(store, row.id, clock_now_ms(firing->chat->clock) + pause_ms);
    }
    timer_row_clear(&row);
    return pause_ms;
}

/* With no stream */

static void call_ended(void *context)
{
    firing *firing = context;
    const ndfc_value *answer = firing->seam.params;
    seam_publish(&firing->seam);
    if (optional_text(answer, FIELD_REPLY) || ndfc_count(ndfc_get(answer, FIELD_ATTACHMENTS)))
        log_warning("plugin %s replied to its job \"%s\", which has no stream_id to send that to",
                    firing->row.plugin, firing->row.key);
    if (firing->seam.failure)
        note_failure(firing);
    else
        note_answer(firing);
    firing_free(firing);
}

static void begin_call(firing *firing)
{
    chat *chat = firing->chat;
    const timer_row *row = &firing->row;
    firing->scope = (seam_scope){
        .hooks = chat->hooks,
        .common = common_for_nobody(chat),
        .seed = seed_of(chat, row),
        .owner = row->plugin,
        .is_suspect = row->tries > 0,
    };
    if (*row->sender)
        ndfc_set_take(firing->scope.common, FIELD_SENDER_ID, ndfc_text(row->sender));
    seam_open_take(&firing->seam, &firing->scope, EVENT_ON_TIMER, params_of(row));
    if (!seam_offer(&firing->seam, SEAM_ABOVE, call_ended, firing))
        call_ended(firing);
}

/* With a stream */

static void explain_failure(run *run, const seam *seam, const char *what)
{
    const firing *firing = ((timer_run *)run)->firing;
    int64_t pause_ms = firing ? note_failure(firing) : 0;
    if (pause_ms)
        trace_decide(&run->trace, OUTCOME_RETRY, "The next try at %s is in %" PRId64 " s: %s.",
                     what, pause_ms / SECOND_MS, seam->problem);
    else
        trace_decide(&run->trace, OUTCOME_FAILED, "There is no further try at %s: %s.", what,
                     seam->problem);
}

static void queue_reply(run *run, const seam *seam, const char *what)
{
    const job *job = &run->job;
    if (!handler_reply_accept(run, seam, what))
        return;
    if (!run->conversation->settings.enabled) {
        const char *pattern =
            config_chat_pattern(run->chat->config, run->conversation->stream, "enabled");
        trace_decide(&run->trace, OUTCOME_DISABLED,
                     "%s answered %s, but [chat.%s] has enabled = false.", job->source, what,
                     pattern);
        return;
    }
    handler_reply_queue(run, optional_text(seam->params, FIELD_AT));
    trace_decide(&run->trace, OUTCOME_REPLIED, "%s answered %s.", job->source, what);
    store_touch_conversation(run->chat->store, run->conversation->id);
}

static void take_answer(run *run, const seam *seam)
{
    const firing *firing = ((timer_run *)run)->firing;
    char *what = ndfc_format("the job \"%s\"", ndfc_get_text(run->job.event, FIELD_KEY));
    if (seam->failure)
        explain_failure(run, seam, what);
    else
        queue_reply(run, seam, what);
    if (firing && !seam->failure)
        note_answer(firing);
    free(what);
    trace_write_take(&run->trace, NULL, run->subject.persona, NULL);
    review_finish_job(run);
}

static const step timer_steps[] = {
    {"hand it to its plugin", .event = EVENT_ON_TIMER, run_job_event, .resume = take_answer},
    {0},
};

static void clear(run *run)
{
    review_clear(run->review);
    firing_free(((timer_run *)run)->firing);
}

static job job_of(const conversation *conversation, const timer_row *row)
{
    const char *sender = *row->sender ? row->sender : NULL;
    char *name = sender ? people_name_of(conversation, sender) : NULL;
    job job = {
        .kind = CAUSE_JOB,
        .source = ndfc_strdup(row->plugin),
        .trigger = NDFC_MAP({FIELD_SENDER_ID, text_or_nil(sender)},
                            {FIELD_SENDER_NAME, text_or_nil(name ? name : sender)}),
        .event = params_of(row),
    };
    free(name);
    return job;
}

static void begin_run(conversation *conversation, firing *firing, const ndfc_value *recorded)
{
    /* No failure of on_timer is SEAM_UNAVOIDABLE, so the run is never given up. */
    static const run_kind kind = {LANE_TIMER, clear};
    timer_run *whole = run_new(sizeof *whole, &kind, conversation);
    run *run = &whole->run;
    timer_row row = firing ? firing->row : (timer_row){0};
    whole->firing = firing;
    if (firing)
        firing->run = run;
    run->review = &whole->review;
    run->job = firing ? job_of(conversation, &row) : job_next(conversation, LANE_TIMER);
    run->trace.cause = CAUSE_JOB;
    run->trace.job = job_pack(&run->job);
    run->trace.horizon = run_horizon(run, recorded);

    trace_open(&run->trace, seed_of(run->chat, &row), recorded);
    run_open(run, (work_id){WORK_TIMER, row.id});
    run->scope.owner = ndfc_get_text(run->trace.job, "source");
    run->scope.is_suspect = row.tries > 0;
    run_set_sender(run, run->job.trigger, run->trace.began_ms);
    machine_start(run, timer_steps);
}

void firing_replay(conversation *conversation, const ndfc_value *recorded)
{
    begin_run(conversation, NULL, recorded);
}

/* Both kinds */

static firing *find(const chat *chat, int64_t id)
{
    firing *found = NULL;
    DL_SEARCH_SCALAR(chat->firings, found, row.id, id);
    return found;
}

bool firing_begin(chat *chat, int64_t id, const char *stream, firing_ended *ended)
{
    const conversation *loaded = conversation_in_memory(chat, stream);
    if (find(chat, id) || (loaded && (loaded->runs[LANE_TIMER] || loaded->is_frozen)))
        return false;
    firing *firing = ndfc_alloc(sizeof *firing);
    *firing = (struct firing){chat, store_timer(chat->store, id), ended};
    DL_APPEND(chat->firings, firing);
    if (*stream)
        begin_run(conversation_open(chat, stream, CHAT_TYPE_PRIVATE), firing, NULL);
    else
        begin_call(firing);
    return true;
}

static const seam *seam_of(const firing *firing)
{
    return firing->run ? machine_seam(firing->run, EVENT_ON_TIMER) : &firing->seam;
}

bool firing_is_with(chat *chat, int64_t id, int pid)
{
    const firing *firing = find(chat, id);
    return firing && seam_called_us(seam_of(firing), pid) >= 0;
}

static void cancel(firing *firing)
{
    if (!firing->run) {
        firing_free(firing);
        return;
    }
    conversation_schedule(firing->run->conversation);
    run_free(firing->run);
}

void firing_withdraw(chat *chat, int64_t id)
{
    firing *firing = find(chat, id);
    if (firing && !seam_is_sent(seam_of(firing)))
        cancel(firing);
}

int64_t firings_count(const chat *chat, const char *plugin)
{
    int64_t count = 0;
    for (const firing *each = chat->firings; each; each = each->next)
        count += strcmp(each->row.plugin, plugin) == 0;
    return count;
}

void firings_cancel(chat *chat)
{
    firing *each = NULL;
    firing *next = NULL;
    DL_FOREACH_SAFE (chat->firings, each, next)
        cancel(each);
}
