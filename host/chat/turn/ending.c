/* How a turn ends: with an outcome, with a wait before it tries again, or by giving up. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/log.h"
#include "chat/conversation/date.h"
#include "chat/turn/phases.h"
#include "chat/turn/records.h"
#include "store/holds.h"

enum {
    MAX_RETRY_DELAY_MS = 300 * SECOND_MS,
    MAX_TIMERS_IN_A_ROW = 20, /* or a model could keep waking itself, at a cost, for ever */
};

static bool has_asked_model(const run *run)
{
    return run->question->passage != 0;
}

static void note_failure(const run *run, record_status status, const char *error)
{
    records_note_failure(run->chat->store, &run->subject, status, run->turn->retries.count, error);
}

/* A turn that ends before it has fetched its messages is about those that have just arrived. */
static void write_trace(run *run)
{
    const collection *collection = &run->turn->collection;
    bool about_arrivals = !collection->is_fetched || !ndfc_count(run->subject.unreads);
    const ndfc_value *messages = about_arrivals && ndfc_count(collection->arrived)
                                     ? collection->arrived
                                     : run->subject.unreads;
    int64_t number = ++run->conversation->session.turns;
    review_save_drafts(run);
    trace_write_take(&run->trace, messages, run->subject.persona,
                     NDFC_MAP({TRACE_TURN_NUMBER_KEY, ndfc_int(number)}));
}

/* Finishing */

/* Leaves the context fit for the next question: no call open, and the last word the model's. */
static void close_context(run *run)
{
    context *context = &run->conversation->context;
    while (call_current(run))
        call_answer(run, chat_phrase(run->chat, "result_skipped"));
    if (!context_ends_with(context, PASSAGE_ASSISTANT))
        context_add_take(context, PASSAGE_ASSISTANT,
                         model_assistant_message(chat_phrase(run->chat, "suspend"), NULL, NULL));
    tools_forget_fleeting(run);
}

static void close_records(run *run)
{
    if (run->turn->retries.failure)
        note_failure(run, RECORD_STATUS_FAIL, run->turn->retries.failure);
    else if (run->trace.outcome == OUTCOME_DISABLED)
        note_failure(run, RECORD_STATUS_FAIL, run->trace.reason);
    else
        records_note_success(run);
}

static void set_timers(run *run)
{
    session *session = &run->conversation->session;
    const turn_pause *pause = &run->tools->pause;
    const cooldown *cooldown = &run->turn->cooldown;
    int64_t now_ms = chat_now_ms(run->chat);
    int64_t wait_ms = pause->passed ? chat_duration_ms(pause->wait_seconds, WEEK_MS) : 0;
    if (pause->stopped) {
        session->timer_ms = 0;
        session->recheck_ms = 0;
        session->cooldown_ms = cooldown->length_ms ? now_ms + cooldown->length_ms : 0;
        session->wake_probability = cooldown->wake_probability;
        session_end(run->conversation);
    } else if (wait_ms && session->timers_in_a_row < MAX_TIMERS_IN_A_ROW) {
        session->timer_ms = now_ms + wait_ms;
    } else if (wait_ms) {
        trace_note(&run->trace,
                   "It has woken itself %d times in a row, so it now waits for a message.",
                   MAX_TIMERS_IN_A_ROW);
    }
}

/* Leaves everything as the turn found it, so that the next one does the same work with the
 * messages as they are now. */
static void undo(run *run)
{
    run->tools->pause.stopped = false;
    job_clear(&run->job);
    if (run->trace.cause == CAUSE_TIMER)
        run->conversation->session.timer_ms = run->trace.began_ms;
    states_drop(&run->states);
    trace_decide(&run->trace, OUTCOME_RECALLED,
                 "A message was recalled or edited while the turn was being prepared.");
}

static void release_blobs(conversation *conversation)
{
    if (conversation->may_hold_blobs)
        store_release(conversation->chat->store, HOLDER_TURN, conversation->id);
    conversation->may_hold_blobs = false;
}

void turn_finish(run *run, seam *seam)
{
    (void)seam;
    turn *turn = run->turn;
    bool is_undone =
        !has_asked_model(run) && run->subject.is_outdated && turn->collection.is_fetched;
    run->conversation->undone_turns = is_undone ? run->conversation->undone_turns + 1 : 0;
    if (has_asked_model(run)) {
        close_context(run);
        made_trace_unsent(run);
        close_records(run);
    } else if (is_undone) {
        undo(run);
    } else {
        collection_save(run);
        records_fail_job(run);
    }
    set_timers(run);
    turn->phase = WAIT_USER;
    run->over = true;
    if (run->trace.outcome) {
        release_blobs(run->conversation);
        write_trace(run);
    }
    turn_checkpoint(run);
}

/* The turn's messages become history, so that they cannot hold up the conversation for ever. */
void turn_give_up(run *run, const char *problem)
{
    const review *review = run->review;
    log_error("the turn in %s is given up: %s", run->conversation->stream, problem);
    if (review_has_spoken(review)) {
        trace_decide(&run->trace, review->sent ? OUTCOME_REPLIED : OUTCOME_DRAFTED,
                     "It answered, and then %s", problem);
    } else {
        ndfc_assign(&run->turn->retries.failure, problem);
        trace_decide(&run->trace, OUTCOME_FAILED, "The turn was given up: %s", problem);
    }
    if (!has_asked_model(run)) {
        collection_give_up(run);
        note_failure(run, RECORD_STATUS_FAIL, problem);
    }
    run->subject.is_outdated = false;
    turn_finish(run, NULL);
}

/* Trying again */

static const char *retry_word(int64_t count)
{
    return count == 1 ? "retry" : "retries";
}

static int64_t retry_delay_ms(const config *config, const retries *retries)
{
    const ndfc_value *delays = config->reply.retry_delays;
    int64_t beyond = retries->count + 1 - (int64_t)ndfc_count(delays);
    int64_t delay_ms =
        beyond > 0
            ? chat_duration_ms(ldexp(ndfc_as_float(ndfc_last(delays)), (int)beyond),
                               MAX_RETRY_DELAY_MS)
            : chat_duration_ms(ndfc_as_float(ndfc_at(delays, (size_t)retries->count)), DAY_MS);
    int64_t asked_ms = chat_duration_ms((double)retries->asked_ms / SECOND_MS, DAY_MS / 24);
    return asked_ms > delay_ms ? asked_ms : delay_ms;
}

/* The next try has a trace of its own, which keeps only what the gate decided. */
static void restart_trace(trace *trace)
{
    ndfc_replace_take(&trace->steps, NULL);
    ndfc_replace_take(&trace->replies, NULL);
    ndfc_replace_take(&trace->readings, NULL);
    ndfc_replace_take(&trace->job, NULL);
    ndfc_replace_take(&trace->overlaps, NULL);
    trace->cause = CAUSE_RETRY;
    trace->tokens = 0;
    trace->intake_steps = 0;
    trace->intake_us = 0;
    trace->refreshed = false;
}

void turn_retry(run *run, seam *seam)
{
    (void)seam;
    const config *config = run->chat->config;
    conversation *conversation = run->conversation;
    retries *retries = &run->turn->retries;
    const char *rejection = run->review->rejection;
    if (retries->count >= config->reply.max_retries) {
        ndfc_assign(&retries->failure, rejection);
        log_error("no answer in %s after %" PRId64 " %s: %s", conversation->stream, retries->count,
                  retry_word(retries->count), rejection);
        turn_go(run, WAIT_USER);
        return;
    }
    int64_t delay_ms = retry_delay_ms(config, retries);
    retries->count++;
    trace_decide(&run->trace, OUTCOME_RETRY,
                 "Retry %" PRId64 " of %" PRId64 " follows in %g s, because %s", retries->count,
                 config->reply.max_retries, (double)delay_ms / SECOND_MS, rejection);
    log_warning("%s: %s", conversation->stream, run->trace.reason);
    note_failure(run, RECORD_STATUS_PENDING, rejection);
    write_trace(run);

    restart_trace(&run->trace);
    ndfc_assign(&run->review->rejection, NULL);
    conversation->session.retry_ms = chat_now_ms(run->chat) + delay_ms;
    run->over = true;
    turn_checkpoint(run);
}

/* Back to WAIT_USER */

static void sum_up(run *run, seam *seam)
{
    (void)seam;
    const review *review = run->review;
    const turn_pause *pause = &run->tools->pause;
    retries *retries = &run->turn->retries;
    trace *trace = &run->trace;
    if (review_has_spoken(review))
        ndfc_assign(&retries->failure, NULL);
    if (review->sent)
        trace_decide(trace, OUTCOME_REPLIED, "The model answered.");
    else if (review->drafted)
        trace_decide(trace, OUTCOME_DRAFTED,
                     "The reply waits as a draft, to be approved or rejected.");
    else if (retries->failure)
        trace_decide(trace, OUTCOME_FAILED, "It gave up after %" PRId64 " %s, because %s",
                     retries->count, retry_word(retries->count), retries->failure);
    else if (review->dropped)
        trace_decide(trace, OUTCOME_DROPPED, "%s", review->dropped);
    else if (pause->stopped)
        trace_decide(trace, OUTCOME_STOPPED,
                     "The model ended the conversation with stop_conversation.");
    else if (pause->passed)
        trace_decide(trace, OUTCOME_PASSED, "The model chose to wait, with pass_and_wait.");
    else
        trace_decide(trace, OUTCOME_SILENT, "The model ended its turn without sending anything.");
}

static ndfc_value *list_used_tools(run *run)
{
    return NDFC_MAP({FIELD_USED_TOOLS, ndfc_share(run->tools->used_tools)});
}

const step ending_steps[] = {
    {"sum up", .act = sum_up},
    {"announce the end", .event = EVENT_AFTER_CHATTER_STEP, list_used_tools},
    {"leave", .inner = transition_steps},
    {"finish", .act = turn_finish},
    {0},
};
