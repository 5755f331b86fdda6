#include "chat/inbox/intake_jobs.h"

#include "base/dice.h"
#include "base/log.h"
#include "chat/command/known.h"
#include "chat/command/syntax.h"
#include "chat/conversation/run.h"
#include "chat/inbox/revisions.h"

typedef struct job_run {
    run run;
    message_row edited;
} job_run;

static const message_row *row_of(const run *run)
{
    return &((const job_run *)run)->edited;
}

/* A message that the bot has sent */

static void finish_job(run *run, seam *seam)
{
    (void)seam;
    states_save(&run->states);
    job_finish(run->conversation, &run->job);
    run->over = true;
}

static bool is_since_reset(const run *run)
{
    return !run->job.seq || run->job.seq > run->conversation->reset_seq;
}

static const step sent_steps[] = {
    {"announce it", is_since_reset, .event = EVENT_ON_MESSAGE_SENT, run_job_event},
    {"finish", .act = finish_job},
    {0},
};

/* An edit */

/* A message that is still new will be shown to plugins as it has been edited. */
static bool was_taken_in(const run *run)
{
    const message_row *row = row_of(run);
    return row->seq && row->state != MESSAGE_NEW && row->state != MESSAGE_RECALLED &&
           !conversation_hides(run->conversation, row);
}

static ndfc_value *present_edit(run *run)
{
    return NDFC_MAP({FIELD_MESSAGE, ndfc_share(row_of(run)->message)},
                    {FIELD_TEXT, ndfc_text(run->job.text)}, {FIELD_IGNORE, ndfc_bool(false)});
}

/* Nothing may get past a required plugin, and one that knows of no edits cannot check them. */
static void take_edit(run *run, const seam *seam)
{
    const char *unaware =
        hooks_required_for_only(run->chat->hooks, EVENT_ON_MESSAGE_RECEIVED, seam->event);
    if (unaware)
        log_warning("an edit in %s is ignored, since %s is required and handles "
                    "on_message_received, but not on_message_edited",
                    run->conversation->stream, unaware);
    bool is_ignored = unaware || ndfc_get_bool(seam->params, FIELD_IGNORE);
    ndfc_assign(&run->job.text, is_ignored ? NULL : ndfc_get_text(seam->params, FIELD_TEXT));
}

static void store_edit(run *run, seam *seam)
{
    if (run->job.text)
        revisions_edit(run->conversation, run->job.seq, run->job.text);
    finish_job(run, seam);
}

static const step edit_steps[] = {
    {"show it to plugins", was_taken_in, .event = EVENT_ON_MESSAGE_EDITED, present_edit,
     .resume = take_edit},
    {"store it", .act = store_edit},
    {0},
};

/* An edit must not turn a message into a command. So an edit that looks like one waits until its
 * message has been taken in. */
static bool waits_for_message(const chat *chat, const job *job)
{
    if (job->kind != CAUSE_EDIT || !known_commands_exist(chat))
        return false;
    message_row row = store_message_at(chat->store, job->seq);
    ndfc_value *edited = row.seq && row.state == MESSAGE_NEW ? ndfc_copy(row.message) : NULL;
    if (edited)
        ndfc_set_take(edited, FIELD_TEXT, ndfc_text(job->text));
    bool waits = edited && command_has_form(chat->config, edited);
    ndfc_free(edited);
    message_row_clear(&row);
    return waits;
}

/* The lane */

static void give_up(run *run, const char *problem)
{
    log_error("%s in %s is given up: %s", run->job.kind == CAUSE_EDIT ? "an edit" : "a message",
              run->conversation->stream, problem);
    finish_job(run, NULL);
}

static void clear(run *run)
{
    message_row_clear(&((job_run *)run)->edited);
}

bool intake_jobs_begin(conversation *conversation)
{
    static const run_kind kind = {LANE_INTAKE, clear, give_up};
    const chat *chat = conversation->chat;
    job job = job_next(conversation, LANE_INTAKE);
    if (!job.id || waits_for_message(chat, &job)) {
        job_clear(&job);
        return false;
    }
    job_run *whole = run_new(sizeof *whole, &kind, conversation);
    run *run = &whole->run;
    run->job = job;
    uint64_t seed = dice_mix_text(chat->seed, conversation->stream);
    trace_open(&run->trace, dice_mix(seed, (uint64_t)job.seq), NULL);
    run_open(run, (work_id){WORK_JOB, job.id});
    run->states.seq = job.seq;
    if (job.kind == CAUSE_EDIT) {
        whole->edited = store_message_at(chat->store, job.seq);
        run_set_sender(run, whole->edited.message, run->trace.began_ms);
        machine_start(run, edit_steps);
    } else {
        run_set_sender(run, job.trigger, job.sent_ms);
        machine_start(run, sent_steps);
    }
    return true;
}
