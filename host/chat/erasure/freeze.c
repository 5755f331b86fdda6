#include "chat/erasure/freeze.h"

#include "chat/conversation/mute.h"
#include "chat/conversation/people.h"
#include "chat/conversation/recovery.h"
#include "chat/conversation/schedule.h"
#include "chat/outbox/delivery.h"
#include "chat/outbox/review.h"
#include "chat/prompt/briefing.h"
#include "chat/timers/timers.h"
#include "chat/tools/tools.h"
#include "chat/turn/records.h"
#include "store/conversations.h"
#include "store/holds.h"
#include "store/messages.h"
#include "store/redaction.h"
#include "store/traces.h"

static const char erased_reason[] = "A person was erased from this conversation.";

static void write_trace(conversation *conversation, const ndfc_value *messages)
{
    trace trace = {conversation, CAUSE_CONTROL};
    trace_open(&trace, 0, NULL);
    trace.horizon = store_last_settled(conversation->chat->store, conversation->id);
    trace_decide(&trace, OUTCOME_ERASED, "%s", erased_reason);
    trace_write_take(&trace, messages, "",
                     NDFC_MAP({TRACE_ERASED_KEY, ndfc_bool(true)},
                              {TRACE_RESET_KEY, ndfc_int(conversation->reset_seq)}));
    trace_clear(&trace);
}

/* The turn */

static bool has_acted(const ndfc_value *turn)
{
    review review = {0};
    tools tools = {0};
    unpack(&review, review_fields, turn);
    unpack(&tools, tools_fields, turn);
    bool acted = review_has_spoken(&review) || tools.running || ndfc_count(tools.used_tools);
    packed_clear(&review, review_fields);
    packed_clear(&tools, tools_fields);
    return acted;
}

static bool has_job(const ndfc_value *turn)
{
    return ndfc_get(turn, TRACE_JOB_KEY) != NULL;
}

/* Gives back the messages and the job that the turn had taken. */
static void undo_turn(conversation *conversation, const ndfc_value *turn, const subject *subject)
{
    trace trace = {0};
    unpack(&trace, trace_fields, turn);
    for (size_t i = 0; trace.cause != CAUSE_MANUAL && i < ndfc_count(subject->unreads); i++)
        store_reopen_message(conversation->chat->store, conversation->id,
                             message_id(ndfc_at(subject->unreads, i)));
    job job = job_unpack(trace.job);
    if (trace.job)
        job_add_take(conversation, &job);
    conversation->session.asked_seq = 0;
    trace_clear(&trace);
}

/* `turn` is as its last checkpoint stored it. Its context is about to go, so it cannot go on. */
static void end_turn(conversation *conversation, const ndfc_value *turn)
{
    subject subject = {0};
    unpack(&subject, subject_fields, turn);
    /* A job that is given back still has its messages to answer. */
    bool keeps_job = subject.is_named && !has_acted(turn) && has_job(turn);
    if (!keeps_job)
        records_note_failure(conversation->chat->store, &subject, RECORD_STATUS_FAIL, 0,
                             erased_reason);
    if (has_acted(turn))
        write_trace(conversation, subject.unreads);
    else
        undo_turn(conversation, turn, &subject);
    packed_clear(&subject, subject_fields);
}

static void end_session(conversation *conversation, erasure *erasure)
{
    store *store = conversation->chat->store;
    ndfc_value *row = store_conversation(store, conversation->stream);
    const ndfc_value *memory = ndfc_get(row, "memory");
    erasure_note_files(erasure, memory);
    if (ndfc_get(memory, "turn"))
        end_turn(conversation, ndfc_get(memory, "turn"));
    ndfc_free(row);
    ndfc_replace_take(&conversation->parked_turn, NULL);
    store_release(store, HOLDER_TURN, conversation->id);
    session_abandon(conversation);
}

/* A command */

/* A command is never repeated, so it goes on if it is somebody else's or asked for the erasure. */
static bool may_go_on(run *run, const erasure *erasure)
{
    bool is_theirs = redaction_is_theirs(erasure, run->job.trigger);
    return run->has_effects && run->kind->lane != LANE_TURN && (!is_theirs || run->awaits_erasure);
}

/* If it is theirs, its reply will be to nobody. No state that it returns can bring them back. */
static void keep_run(run *run, erasure *erasure)
{
    bool is_theirs = redaction_is_theirs(erasure, run->job.trigger);
    state_call *call = run->states.current;
    if (call) {
        call->of_sender.stored_early |= is_theirs;
        call->of_conversation.stored_early |= erasure->is_whole;
    }
    states_note_erasure(&run->states, erasure);
    ndfc_replace_take(&run->job.trigger, redaction_of(erasure, run->job.trigger));
    if (is_theirs)
        ndfc_replace_take(&run->job.event, NULL);
    job_save(run->conversation, &run->job);
    run_set_sender(run, run->job.trigger, run->trace.began_ms);
    erasure->kept_job = run->job.id;
}

/* The conversation */

/* The reply's row is about to go, and the adapter's answer would bring it back as history. */
static void cancel_delivery(conversation *conversation, const erasure *erasure)
{
    const reply *reply = delivery_reply(conversation);
    ndfc_value *packed = reply ? reply_pack(reply) : NULL;
    bool is_sending = conversation->delivery_stage == DELIVERY_SENDING;
    if (!is_sending || erasure->is_whole || redaction_is_for_them(erasure, packed))
        delivery_cancel(conversation);
    ndfc_free(packed);
}

void freeze_begin(conversation *conversation, erasure *erasure)
{
    chat *chat = conversation->chat;
    conversation->is_frozen = true;
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        run *run = conversation->runs[lane];
        if (run && may_go_on(run, erasure))
            keep_run(run, erasure);
        else
            run_free(run);
    }
    cancel_delivery(conversation, erasure);
    chat->callbacks->forget_requests(conversation);
    end_session(conversation, erasure);
    if (redaction_is_their_name(erasure, ndfc_get_text(conversation->mute, FIELD_BY)))
        mute_forget_name(conversation);
    arrivals_clear(&conversation->arrivals);
    states_forget(conversation, NULL, NULL);
    state_cache_trim(&conversation->states, 0);
    chat_check_drained(chat);
}

void freeze_end(conversation *conversation, const erasure *erasure)
{
    conversation->is_frozen = false;
    conversation->in_batch = false;
    conversation->has_unasked = true;
    conversation->has_replies = true;
    people_forget_writers(conversation);
    if (erasure->is_whole)
        conversation->session.timer_ms = 0;
    conversation_save(conversation, NULL);
    conversation_count_work(conversation);
    state_cache_trim(&conversation->states, 0);
    write_trace(conversation, NULL);
    conversation_schedule(conversation);
    timers_reconsider(conversation->chat);
}
