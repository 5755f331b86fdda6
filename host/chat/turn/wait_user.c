/* WAIT_USER: collect the messages, ask the gate, and put the question together. */
#include <stdlib.h>

#include "chat/conversation/silence.h"
#include "chat/turn/phases.h"
#include "hook/abridge.h"

static bool is_decided(const run *run)
{
    return run->trace.outcome != OUTCOME_NONE;
}

/* What the bot has kept silent about becomes history, so that no later turn answers it. */
static void keep_silent(run *run)
{
    run->turn->collection.flush_count = INT64_MAX;
    run->turn->collection.recheck_ms = 0;
    turn_finish(run, NULL);
}

/* Ends the turn here unless a message, a timer or a job gives cause for one. */
static void find_cause(run *run, seam *seam)
{
    conversation *conversation = run->conversation;
    session *session = &conversation->session;
    trace *trace = &run->trace;
    if (!run->job.id && session->timer_ms && session->timer_ms <= trace->began_ms) {
        trace->cause = CAUSE_TIMER;
        session->timer_ms = 0;
    }
    gate_take_recheck(run);

    int64_t rest_ms = session->cooldown_ms - trace->began_ms;
    bool has_lost_subject = run->subject.is_named && !run->subject.seq;
    if (is_decided(run) || has_lost_subject) {
        turn_finish(run, seam);
    } else if (silence_if_off(run)) {
        keep_silent(run);
    } else if (trace->cause == CAUSE_MESSAGE && (rest_ms > 0 || !conversation->has_unasked)) {
        if (rest_ms > 0 && ndfc_count(run->turn->collection.arrived))
            trace_decide(trace, OUTCOME_COOLDOWN, "It is resting after a stop, for %.0f s more.",
                         (double)rest_ms / SECOND_MS);
        run->turn->collection.asked_seq = 0;
        turn_finish(run, seam);
    } else if (!run->chat->config->chatter.enabled) {
        char *reason = silence_why_off(conversation);
        trace_decide(trace, OUTCOME_DISABLED, "%s", reason);
        free(reason);
        turn_finish(run, seam);
    }
}

static void keep_quiet_hours(run *run, seam *seam)
{
    (void)seam;
    bool is_prompted = run->trace.cause == CAUSE_MANUAL || run->turn->collection.is_addressed;
    if (!is_prompted && silence_if_quiet(run))
        keep_silent(run);
}

/* The messages of the turn */

static void refuse(run *run, const seam *seam, const char *how)
{
    ndfc_assign(&run->trace.decided_by, seam->decided_by);
    trace_decide(&run->trace, OUTCOME_REFUSED, "%s %s.", seam->decided_by, how);
    turn_finish(run, NULL);
}

static ndfc_value *announce_turn(run *run)
{
    (void)run;
    return NDFC_MAP({FIELD_CONTINUE, ndfc_bool(true)});
}

static void take_objection(run *run, const seam *seam)
{
    if (!ndfc_get_bool(seam->params, FIELD_CONTINUE))
        refuse(run, seam, "skipped the turn in on_chatter_step");
    else
        ndfc_assign(&run->subject.task, optional_text(seam->params, FIELD_TASK_NAME));
}

static ndfc_value *propose_unreads(run *run)
{
    if (hooks_want(run->chat->hooks, EVENT_FETCH_UNREADS))
        collection_read_earlier(run);
    return NDFC_MAP({FIELD_MESSAGES, ndfc_share(run->subject.unreads)});
}

static void take_unreads(run *run, const seam *seam)
{
    const ndfc_value *messages = ndfc_get(seam->params, FIELD_MESSAGES);
    run->turn->collection.is_fetched = true;
    if (!ndfc_count(messages) && seam->decided_by && ndfc_count(run->subject.unreads) &&
        gate_is_faced(run)) {
        refuse(run, seam, "left no message in fetch_unreads");
    } else if (seam_changed(seam, FIELD_MESSAGES)) {
        collection_replace_take(run, hook_without_images(messages));
    }
}

/* Plugins hear of the lines before the gate. Nothing else needs them unless the turn goes on. */
static bool are_lines_wanted(const run *run)
{
    return hooks_want(run->chat->hooks, EVENT_FORMAT_UNREAD_LINE);
}

static void read_earlier(run *run, seam *seam)
{
    (void)seam;
    collection_read_earlier(run);
}

/* After the gate */

static ndfc_value *propose_flush(run *run)
{
    return NDFC_MAP({FIELD_MESSAGES, ndfc_share(run->subject.unreads)},
                    {FIELD_FLUSHED_COUNT, ndfc_int(0)});
}

static void flush_all(run *run, seam *seam)
{
    seam_fill_take(seam, FIELD_FLUSHED_COUNT, ndfc_int((int64_t)ndfc_count(run->subject.unreads)));
}

static void take_flush(run *run, const seam *seam)
{
    run->turn->collection.flush_count = ndfc_get_int(seam->params, FIELD_FLUSHED_COUNT);
}

static void accept_turn(run *run, seam *seam)
{
    session *session = &run->conversation->session;
    if (run->subject.is_outdated) {
        turn_finish(run, seam);
        return;
    }
    run->turn->collection.recheck_ms = 0;
    collection_save(run);
    collection_clear(&run->turn->collection);
    session->cooldown_ms = 0;
    session->timer_ms = 0;
    session->timers_in_a_row = run->trace.cause == CAUSE_TIMER ? session->timers_in_a_row + 1 : 0;
    briefing_install(run);
    question_install(run);
    session->shown_seq = run->trace.horizon;
    turn_go(run, MODEL_TURN);
}

static const step forced_stop_steps[] = {
    {"rest", .inner = cooldown_steps},
    {"finish", .act = turn_finish},
    {0},
};

const step wait_user_steps[] = {
    {"collect the messages", .inner = collection_steps},
    {"find cause for a turn", .act = find_cause},
    {"keep quiet hours", .act = keep_quiet_hours},
    {"announce it", .event = EVENT_ON_CHATTER_STEP, announce_turn, .resume = take_objection},
    {"fetch the unread", .event = EVENT_FETCH_UNREADS, propose_unreads, .resume = take_unreads},
    {"write their lines for plugins", are_lines_wanted, .act = read_earlier, .inner = line_steps},
    {"pass the gate", .inner = gate_steps},
    {"write their lines", .act = read_earlier, .inner = line_steps},
    {"flush", .event = EVENT_FLUSH_UNREADS, propose_flush, flush_all, .resume = take_flush},
    {"stop, if the gate said so", is_decided, .inner = forced_stop_steps},
    {"start or refresh the session", .inner = briefing_steps},
    {"write the question", .inner = question_steps},
    {"accept", .act = accept_turn},
    {0},
};
