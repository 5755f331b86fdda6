#include "chat/outbox/send.h"

#include "base/dice.h"
#include "base/log.h"
#include "chat/outbox/notice.h"
#include "chat/outbox/review.h"
#include "store/conversations.h"

typedef struct send_run {
    run run;
    review review;
} send_run;

static bool is_notice(const run *run)
{
    return run->trace.cause == CAUSE_NOTICE;
}

static void propose_text(run *run, seam *seam)
{
    (void)seam;
    const job *job = &run->job;
    run->over = !job->id; /* The store has failed, and the chat is about to halt. */
    if (job->id)
        review_propose(run, job->text ? job->text : "", job->reply_to, job->at, job->attachments);
    run->review->reply.aside = job->aside;
    if (job->verbatim)
        review_skip(run);
}

static void finish(run *run)
{
    /* A notice that no plugin has seen needs no explaining. */
    if (!is_notice(run) || ndfc_count(run->trace.steps)) {
        review_save_drafts(run);
        trace_write_take(&run->trace, NULL, run->subject.persona, NULL);
    }
    if (!is_notice(run) || review_has_spoken(run->review))
        store_touch_conversation(run->chat->store, run->conversation->id);
    review_finish_job(run);
}

static void sum_up(run *run, seam *seam)
{
    (void)seam;
    const review *review = run->review;
    if (review->sent && is_notice(run))
        trace_decide(&run->trace, OUTCOME_REPLIED, "%s answered the notice \"%s\".",
                     run->job.source, ndfc_get_text(run->job.event, FIELD_KIND));
    else if (review->sent)
        trace_decide(&run->trace, OUTCOME_REPLIED, "It was told to speak.");
    else if (review->drafted)
        trace_decide(&run->trace, OUTCOME_DRAFTED,
                     "It was told to speak, and the text waits as a draft.");
    else if (run_is_undecided(run))
        trace_decide(&run->trace, OUTCOME_DROPPED, "%s",
                     review->dropped ? review->dropped : review->rejection);
    finish(run);
}

static const step send_steps[] = {
    {"find a notice its reply", is_notice, .inner = notice_steps},
    {"propose the text", run_is_undecided, .act = propose_text},
    {"review it", review_is_due, .inner = review_steps},
    {"sum up", .act = sum_up},
    {0},
};

static void give_up(run *run, const char *problem)
{
    log_error("a send in %s is given up: %s", run->conversation->stream, problem);
    trace_decide(&run->trace, OUTCOME_FAILED, "The text was given up: %s", problem);
    finish(run);
}

static void clear(run *run)
{
    review_clear(run->review);
}

void send_begin(conversation *conversation, const ndfc_value *recorded)
{
    static const run_kind kind = {LANE_DELIVERY, clear, give_up};
    send_run *whole = run_new(sizeof *whole, &kind, conversation);
    run *run = &whole->run;
    run->review = &whole->review;
    run->job = job_next(conversation, LANE_DELIVERY);
    run->subject.persona = ndfc_strdup(run->job.persona);
    run->trace.cause = run->job.id ? run->job.kind : CAUSE_SEND;
    run->trace.job = job_pack(&run->job);
    run->trace.horizon = run_horizon(run, recorded);

    uint64_t seed = dice_mix_text(run->chat->seed, conversation->stream);
    seed = dice_mix(dice_mix(seed, (uint64_t)run->trace.horizon), (uint64_t)conversation->sends++);
    trace_open(&run->trace, seed, recorded);
    run_open(run, (work_id){WORK_JOB, run->job.id});
    run_set_sender(run, run->job.trigger, run->trace.began_ms);
    machine_start(run, send_steps);
}
