/* WAIT_USER: take in what has arrived, ask the gate, and put the question together. */
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "chat/lines.h"
#include "chat/steps.h"
#include "chat/trace.h"
#include "hook/abridge.h"
#include "store/conversations.h"
#include "store/messages.h"

static bool has_chore(const turn *turn)
{
    return turn->conversation->chores > 0;
}

static bool is_decided(const turn *turn)
{
    return turn->outcome != NULL;
}

/* Taking in */

static void collect_arrivals(turn *turn, seam *seam)
{
    (void)seam;
    conversation *conversation = turn->conversation;
    if (!conversation->backlog)
        return;
    int64_t limit = turn->chat->config->context.max_unread;
    turn->arrivals = store_open_messages(turn->chat->store, conversation->id, "new", limit);
    if ((int64_t)ndfc_count(turn->arrivals) < limit)
        conversation->backlog = (int64_t)ndfc_count(turn->arrivals);
}

static bool has_arrival(const turn *turn)
{
    return turn->arrival_index < ndfc_count(turn->arrivals);
}

/* Only the latest stay unread. The gate has refused the others, or a cooldown has held them. */
static void collect_unreads(turn *turn)
{
    store *store = turn->chat->store;
    const conversation *conversation = turn->conversation;
    ndfc_value *rows = store_open_messages(store, conversation->id, "unread", INT64_MAX);
    int64_t excess = (int64_t)ndfc_count(rows) - turn->chat->config->context.max_unread;
    turn->unreads = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        const ndfc_value *message = ndfc_get(ndfc_at(rows, i), "body");
        if ((int64_t)i < excess)
            store_flush_message(store, conversation->id, ndfc_get_text(message, "id"));
        else
            ndfc_push(turn->unreads, message);
    }
    turn->record = ndfc_get_int(ndfc_last(rows), "seq");
    turn->asked_seq = turn->record > conversation->session.asked_seq
                          ? turn->record
                          : conversation->session.asked_seq;
    ndfc_free(rows);
}

static void collect_chosen_message(turn *turn)
{
    ndfc_value *row = store_message(turn->chat->store, turn->conversation->id,
                                    ndfc_get_text(turn->errand, "message_id"));
    turn->unreads = row ? NDFC_LIST(ndfc_share(ndfc_get(row, "body"))) : ndfc_list();
    turn->record = ndfc_get_int(row, "seq");
    if (ndfc_is(row, "state", "recalled"))
        turn_decide(turn, "recalled", "The message was recalled before it was answered.");
    ndfc_free(row);
}

/* Decides whether there is cause for a turn at all. */
static void find_cause(turn *turn, seam *seam)
{
    conversation *conversation = turn->conversation;
    session *session = &conversation->session;
    if (turn_has_cause(turn, "manual")) {
        collect_chosen_message(turn);
    } else {
        collect_unreads(turn);
        conversation->has_unasked = turn->asked_seq > session->asked_seq;
    }
    turn_focus(turn, ndfc_last(turn->unreads), turn->began_ms);
    if (!turn->errand && session->timer_ms && session->timer_ms <= turn->began_ms) {
        ndfc_assign(&turn->cause, "timer");
        session->timer_ms = 0;
    }

    bool unprompted = !turn_has_cause(turn, "message");
    bool resting = !unprompted && session->cooldown_ms > turn->began_ms;
    if (is_decided(turn)) {
        turn_finish(turn, seam);
    } else if (!unprompted && (resting || !conversation->has_unasked)) {
        if (turn->kept && resting)
            turn_decide(turn, "cooldown", "It is resting after a stop, for %.0f s more.",
                        (double)(session->cooldown_ms - turn->began_ms) / SECOND_MS);
        else if (turn->ignored)
            turn_decide(turn, "ignored", "%s", turn->ignored);
        turn->asked_seq = 0;
        turn_finish(turn, seam);
    } else if (!turn->chat->config->chatter.enabled) {
        turn_decide(turn, "disabled", "The bot is switched off: [plugin] enabled is false.");
        turn_finish(turn, seam);
    }
}

/* The messages of the turn */

static ndfc_value *propose_step(turn *turn)
{
    (void)turn;
    return NDFC_MAP({"continue", ndfc_bool(true)});
}

static void heed_step(turn *turn, const seam *seam)
{
    if (ndfc_get_bool(seam->params, "continue"))
        return;
    ndfc_assign(&turn->decided_by, seam->decided_by);
    turn_decide(turn, "refused", "%s skipped the turn in on_chatter_step.", seam->decided_by);
    turn_finish(turn, NULL);
}

static ndfc_value *propose_unreads(turn *turn)
{
    return NDFC_MAP({"messages", ndfc_share(turn->unreads)});
}

static void take_unreads(turn *turn, const seam *seam)
{
    const ndfc_value *messages = ndfc_get(seam->params, "messages");
    turn->lines = ndfc_list();
    if (!ndfc_count(messages) && seam->decided_by && ndfc_count(turn->unreads) && !turn->errand &&
        !turn_has_cause(turn, "timer")) {
        ndfc_assign(&turn->decided_by, seam->decided_by);
        turn_decide(turn, "refused", "%s left no message in fetch_unreads.", seam->decided_by);
        turn_finish(turn, NULL);
    } else if (seam_changed(seam, "messages")) {
        ndfc_replace_take(&turn->unreads, hook_without_images(messages));
        turn_focus(turn, ndfc_last(turn->unreads), turn->began_ms);
    }
}

static const ndfc_value *next_to_format(const turn *turn)
{
    return ndfc_at(turn->unreads, ndfc_count(turn->lines));
}

static bool lacks_line(const turn *turn)
{
    return next_to_format(turn) != NULL;
}

static ndfc_value *propose_line(turn *turn)
{
    return NDFC_MAP({"message", ndfc_share(next_to_format(turn))},
                    {"time_format", ndfc_text(turn->chat->config->bot.time_format)},
                    {"formatted_line", ndfc_text("")});
}

static void format_line(turn *turn, seam *seam)
{
    char *line = line_of(turn->chat, next_to_format(turn), turn->image_count + 1, turn->began_ms);
    seam_fill_take(seam, "formatted_line", ndfc_text_take(line));
}

static void take_line(turn *turn, const seam *seam)
{
    turn->image_count += (int64_t)ndfc_count(ndfc_get(next_to_format(turn), "images"));
    ndfc_push(turn->lines, ndfc_get(seam->params, "formatted_line"));
}

/* The gate */

static bool faces_gate(const turn *turn)
{
    return turn_has_cause(turn, "message");
}

static ndfc_value *ask_gate(turn *turn)
{
    return NDFC_MAP({"unreads", ndfc_share(turn->unreads)}, {"proceed", ndfc_bool(false)},
                    {"reason", ndfc_text("")}, {"mutations", ndfc_text("")},
                    {"force_stop_minutes", NULL},
                    {"persona", ndfc_text(turn->chat->config->bot.persona)});
}

static void open_gate(turn *turn, seam *seam)
{
    (void)turn;
    seam_fill_take(seam, "proceed", ndfc_bool(true));
}

static void heed_gate(turn *turn, const seam *seam)
{
    const ndfc_value *verdict = seam->params;
    const char *reason = ndfc_get_text(verdict, "reason");
    ndfc_assign(&turn->decided_by, seam->decided_by);
    ndfc_assign(&turn->gate_reason, reason);
    ndfc_assign(&turn->mutations, ndfc_get_text(verdict, "mutations"));
    ndfc_assign(&turn->persona, ndfc_get_text(verdict, "persona"));
    if (ndfc_get_bool(verdict, "proceed") || !seam_changed(seam, "proceed"))
        return;
    turn_decide(turn, "refused", "%s refused%s%s", seam->decided_by, *reason ? ": " : ".", reason);
    turn->stopped = ndfc_get(verdict, "force_stop_minutes") != NULL;
    turn->stop_minutes = ndfc_get_float(verdict, "force_stop_minutes");
    if (!turn->stopped)
        turn_finish(turn, NULL);
}

static ndfc_value *propose_flush(turn *turn)
{
    return NDFC_MAP({"messages", ndfc_share(turn->unreads)}, {"flushed_count", ndfc_int(0)});
}

static void flush_all(turn *turn, seam *seam)
{
    seam_fill_take(seam, "flushed_count", ndfc_int((int64_t)ndfc_count(turn->unreads)));
}

static void take_flush(turn *turn, const seam *seam)
{
    turn->flush_count = ndfc_get_int(seam->params, "flushed_count");
}

void wait_user_flush(turn *turn)
{
    conversation *conversation = turn->conversation;
    for (size_t i = 0; i < ndfc_count(turn->unreads) && (int64_t)i < turn->flush_count; i++)
        store_flush_message(turn->chat->store, conversation->id,
                            ndfc_get_text(ndfc_at(turn->unreads, i), "id"));
    if (turn->asked_seq) {
        conversation->session.asked_seq = turn->asked_seq;
        conversation->has_unasked = false;
    }
}

static void accept_turn(turn *turn, seam *seam)
{
    session *session = &turn->conversation->session;
    if (turn->stale) {
        turn_finish(turn, seam);
        return;
    }
    wait_user_flush(turn);
    session->shown_seq = turn->horizon;
    session->cooldown_ms = 0;
    session->timer_ms = 0;
    session->timers_in_a_row = turn_has_cause(turn, "timer") ? session->timers_in_a_row + 1 : 0;
    session_install(turn);
    turn_go(turn, MODEL_TURN);
}

static const step forced_stop_steps[] = {
    {"rest", .inner = cooldown_steps},
    {"finish", .act = turn_finish},
    {0},
};

const step wait_user_steps[] = {
    {"see to a chore", has_chore, .inner = chore_steps},
    {"collect what has arrived", .act = collect_arrivals},
    {"take it in", has_arrival, .repeats = true, .inner = intake_steps},
    {"find cause for a turn", .act = find_cause},
    {"announce it", .event = EVENT_ON_CHATTER_STEP, propose_step, .resume = heed_step},
    {"fetch the unread", .event = EVENT_FETCH_UNREADS, propose_unreads, .resume = take_unreads},
    {"format each", lacks_line, .repeats = true, EVENT_FORMAT_UNREAD_LINE, propose_line,
     format_line, .resume = take_line},
    {"ask the gate", faces_gate, .event = EVENT_PREPROCESS, ask_gate, open_gate,
     .resume = heed_gate},
    {"flush", .event = EVENT_FLUSH_UNREADS, propose_flush, flush_all, .resume = take_flush},
    {"stop, if the gate said so", is_decided, .inner = forced_stop_steps},
    {"see to the session", .inner = session_steps},
    {"write the question", .inner = question_steps},
    {"accept", .act = accept_turn},
    {0},
};
