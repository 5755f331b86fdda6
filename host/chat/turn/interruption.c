#include "chat/turn/interruption.h"

#include "chat/conversation/recovery.h"
#include "chat/conversation/schedule.h"
#include "chat/outbox/delivery.h"
#include "chat/outbox/unsent.h"
#include "chat/turn/phases.h"
#include "store/conversations.h"
#include "store/documents.h"
#include "store/holds.h"
#include "store/records.h"
#include "store/replies.h"

/* The turn */

static void abandon_turn(conversation *conversation, const trace *cause)
{
    store *store = conversation->chat->store;
    run *turn = conversation->runs[LANE_TURN];
    store_fail_pending(store, conversation->id, cause->reason);
    if (turn) {
        trace_decide(&turn->trace, cause->outcome, "The turn was ended early. %s", cause->reason);
        trace_write_take(&turn->trace, turn->subject.unreads, turn->subject.persona,
                         NDFC_MAP({TRACE_INTERRUPTED_KEY, ndfc_bool(true)}));
    }
    run_free(turn);
    ndfc_replace_take(&conversation->parked_turn, NULL);
    states_end_work(conversation, (work_id){WORK_TURN});
    store_release(store, HOLDER_TURN, conversation->id);
    jobs_drop(conversation, LANE_TURN);
    chat_check_drained(conversation->chat);
}

static void end_session(conversation *conversation)
{
    session *session = &conversation->session;
    store_flush_all(conversation->chat->store, conversation->id);
    arrivals_clear(&conversation->arrivals);
    conversation->has_unasked = false;
    session->timer_ms = 0;
    session->recheck_ms = 0;
    session->timers_in_a_row = 0;
    session_abandon(conversation);
}

/* The outbox */

static void reject_replies(conversation *conversation, reply_state state, const char *reason)
{
    store *store = conversation->chat->store;
    ndfc_value *ids = store_replies_in(store, conversation->id, state);
    for (size_t i = 0; i < ndfc_count(ids); i++) {
        reply_row row = store_reply(store, ndfc_as_int(ndfc_at(ids, i)));
        reply reply = reply_unpack(row.body);
        if (!reply.scripted)
            store_mark_reply(store, row.id, REPLY_STATE_REJECTED, reason);
        reply_clear(&reply);
        reply_row_clear(&row);
    }
    ndfc_free(ids);
    unsent_recount(conversation->chat);
}

static void reject_unsent(conversation *conversation, const char *reason)
{
    const reply *next = delivery_reply(conversation);
    if (next && !next->scripted && conversation->delivery_stage != DELIVERY_SENDING)
        delivery_cancel(conversation);
    reject_replies(conversation, REPLY_STATE_QUEUED, reason);
}

/* A reset */

static void forget_states(conversation *conversation)
{
    chat *chat = conversation->chat;
    ndfc_value *plugins = states_plugins(conversation);
    for (size_t i = 0; i < ndfc_count(plugins); i++) {
        const char *plugin = ndfc_as_text(ndfc_at(plugins, i));
        if (ndfc_get_bool(hooks_manifest(chat->hooks, plugin), FIELD_LASTING_STATE))
            continue;
        states_forget(conversation, plugin, NULL);
        state_calls_outdate(conversation->states.calls, plugin);
        store_forget(chat->store, plugin, conversation->stream, NULL);
    }
    ndfc_free(plugins);
}

/* Messages that wait for intake are beyond the horizon, and stay. The bot's own messages beyond it
 * are put aside. */
static void hide_past(conversation *conversation, const trace *cause)
{
    store *store = conversation->chat->store;
    if (cause->horizon > conversation->reset_seq)
        conversation->reset_seq = cause->horizon;
    conversation->reset_ms = cause->began_ms;
    store_set_reset(store, conversation->id, conversation->reset_seq, conversation->reset_ms);
    store_put_history_aside(store, conversation->id, conversation->reset_seq);
    store_delete_notes(store, conversation->id);
    delivery_put_aside(conversation);
    reject_replies(conversation, REPLY_STATE_DRAFT, cause->reason);
    forget_states(conversation);
    conversation->session.cooldown_ms = 0;
    ndfc_assign(&conversation->session.persona, NULL);
}

static void interrupt(conversation *conversation, outcome outcome, const char *reason,
                      const ndfc_value *recorded)
{
    trace trace = {conversation, CAUSE_CONTROL};
    trace_open(&trace, 0, recorded);
    trace.horizon = conversation_horizon(conversation, recorded);
    trace_decide(&trace, outcome, "%s", reason);
    abandon_turn(conversation, &trace);
    reject_unsent(conversation, reason);
    if (outcome == OUTCOME_RESET)
        hide_past(conversation, &trace);
    end_session(conversation);
    trace_write_take(&trace, NULL, "", NULL);
    trace_clear(&trace);
    conversation_schedule(conversation);
}

void interrupt_for_mute(conversation *conversation, const char *reason)
{
    interrupt(conversation, OUTCOME_MUTED, reason, NULL);
}

void interrupt_for_reset(conversation *conversation, const char *reason)
{
    interrupt(conversation, OUTCOME_RESET, reason, NULL);
}

void interrupt_as_recorded(conversation *conversation, const ndfc_value *trace)
{
    interrupt(conversation, outcome_named(ndfc_get_text(trace, FIELD_OUTCOME)),
              ndfc_get_text(trace, FIELD_REASON), trace);
}
