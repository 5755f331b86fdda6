#include "chat/turn.h"

#include <stdlib.h>
#include <string.h>

#include "base/dice.h"
#include "chat/lines.h"
#include "chat/outbox.h"
#include "chat/packing.h"
#include "chat/steps.h"
#include "chat/trace.h"
#include "store/conversations.h"
#include "store/messages.h"

const char *const phase_names[] = {"WAIT_USER", "MODEL_TURN", "TOOL_EXEC", "FOLLOW_UP"};

/* These names stand in databases: a turn that an older host stored must still go on. */
static const packed_field stored_fields[] = {
    PACKED(turn, cause),        PACKED(turn, began_ms),
    PACKED(turn, seed),         PACKED(turn, horizon),
    PACKED(turn, errand),       PACKED(turn, steps),
    PACKED(turn, spoken),       PACKED(turn, readings),
    PACKED(turn, decided_by),   PACKED(turn, gate_reason),
    PACKED(turn, tokens),       PACKED(turn, refreshed),
    PACKED(turn, persona),      PACKED(turn, unreads),
    PACKED(turn, record),       PACKED(turn, question),
    PACKED(turn, prompt),       PACKED(turn, history_text),
    PACKED(turn, images),       PACKED(turn, phase),
    PACKED(turn, rounds),       PACKED(turn, retries),
    PACKED(turn, trigger),      PACKED(turn, calls),
    PACKED(turn, call_index),   PACKED(turn, running),
    PACKED(turn, made_calls),   PACKED(turn, used_tools),
    PACKED(turn, must_read),    PACKED(turn, passed),
    PACKED(turn, wait_seconds), PACKED(turn, stopped),
    PACKED(turn, stop_minutes), PACKED(turn, sent),
    PACKED(turn, drafted),      PACKED(turn, dropped),
    PACKED(turn, rejection),    {0},
};

/* The rest of what it owns. */
static const packed_field passing_fields[] = {
    PACKED(turn, scope.common), PACKED(turn, replies),       PACKED(turn, arrivals),
    PACKED(turn, arrival),      PACKED(turn, ignored),       PACKED(turn, received),
    PACKED(turn, lines),        PACKED(turn, mutations),     PACKED(turn, resume_text),
    PACKED(turn, fragments),    PACKED(turn, brief),         PACKED(turn, history),
    PACKED(turn, edits),        PACKED(turn, model_step),    PACKED(turn, answer),
    PACKED(turn, call.args),    PACKED(turn, call.result),   PACKED(turn, reply),
    PACKED(turn, reason),       PACKED(turn, call.returned), PACKED(turn, failure),
    PACKED(turn, notes),        PACKED(turn, lasting),       {0},
};

static const step *steps_of(phase phase)
{
    switch (phase) {
    case WAIT_USER:
        return ending_steps;
    case MODEL_TURN:
    case FOLLOW_UP:
        return model_turn_steps;
    case TOOL_EXEC:
        return tool_exec_steps;
    }
    return ending_steps;
}

ndfc_value *turn_history(const turn *turn)
{
    const config *config = turn->chat->config;
    int64_t limit = conversation_is(turn->conversation, "comment")
                        ? config->context.comment_replies
                        : config->context.history_messages;
    ndfc_value *rows = store_history(turn->chat->store, turn->conversation->id, 0,
                                     limit + (int64_t)ndfc_count(turn->unreads));
    ndfc_value *earlier = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        const ndfc_value *message = ndfc_get(ndfc_at(rows, i), "body");
        if (ndfc_get_bool(message, "from_bot") ||
            !ndfc_find(turn->unreads, "id", ndfc_get_text(message, "id")))
            ndfc_push(earlier, message);
    }
    ndfc_value *latest = lines_latest(earlier, limit);
    ndfc_free(earlier);
    ndfc_free(rows);
    return latest;
}

/* The fields that cost a query or a parse. */
static ndfc_value *supply(seam_scope *scope, const char *field)
{
    const turn *turn = (struct turn *)scope;
    if (strcmp(field, "payloads") == 0)
        return model_turn_payloads(turn);
    if (strcmp(field, "tools") == 0)
        return model_turn_tools(turn);
    if (strcmp(field, "seen_signatures") == 0)
        return call_signatures(turn);
    if (strcmp(field, "page") == 0)
        return store_page(turn->chat->store, turn->conversation->id);
    if (strcmp(field, "history") == 0)
        return turn_history(turn);
    if (strcmp(field, "history_text") != 0)
        return NULL;
    ndfc_value *history = turn_history(turn);
    ndfc_value *lines = lines_of(turn->chat, history, turn->began_ms);
    ndfc_value *text = ndfc_text_take(ndfc_text_join(lines, "\n"));
    ndfc_free(lines);
    ndfc_free(history);
    return text;
}

/* Each trace has dice of its own, and notes what a replay needs to repeat it. */
static void open_trace(turn *turn, const ndfc_value *recorded)
{
    const conversation *conversation = turn->conversation;
    uint64_t seed = dice_mix(dice_mix_text(turn->chat->seed, conversation->stream),
                             (uint64_t)conversation->session.passes);
    turn->seed = recorded ? ndfc_get_int(recorded, "seed") : (int64_t)seed;
    turn->began_ms = clock_now_ms(turn->chat->clock);
    turn->horizon = store_last_seq(turn->chat->store);
    turn->steps = ndfc_list();
    turn->spoken = ndfc_list();
}

static void unpark(turn *turn)
{
    conversation *conversation = turn->conversation;
    unpack(turn, stored_fields, conversation->parked_turn);
    ndfc_replace_take(&conversation->parked_turn, NULL);
    conversation->session.retry_ms = 0;
    turn->left_phase = turn->phase;
    context_load(&conversation->context, turn->chat->store, conversation->id);
    machine_jump(turn, steps_of(turn->phase));
}

void turn_begin(conversation *conversation, const ndfc_value *recorded)
{
    turn *turn = ndfc_alloc(sizeof *turn);
    conversation->turn = turn;
    turn->conversation = conversation;
    turn->chat = conversation->chat;
    turn->replies = ndfc_list();
    turn->received = ndfc_list();
    if (conversation->parked_turn) {
        unpark(turn);
    } else {
        turn->cause = ndfc_strdup("message");
        turn->made_calls = ndfc_list();
        turn->used_tools = ndfc_list();
        machine_jump(turn, wait_user_steps);
    }
    bool interrupted = turn->steps != NULL;
    if (!interrupted)
        open_trace(turn, recorded);
    turn->scope = (seam_scope){
        .hooks = turn->chat->hooks,
        .seed = (uint64_t)turn->seed,
        .steps = turn->steps,
        .began_us = clock_ticks_us(turn->chat->clock),
        .supply = supply,
    };
    states_attach(turn);
    turn_focus(turn, ndfc_last(turn->unreads), turn->began_ms);
    if (interrupted) {
        turn->scope.began_us -= ndfc_get_int(ndfc_last(turn->steps), "at_us");
        trace_note(turn, "The turn was interrupted here, and taken up again from the store.");
    }
    machine_run(turn);
}

void turn_free(turn *turn)
{
    if (!turn)
        return;
    chat *chat = turn->chat;
    turn->conversation->turn = NULL;
    machine_unwind(turn);
    if (turn->asking)
        chat->model->cancel(chat->model, turn->asking);
    store_cancel(chat->store, turn->waiter);
    states_drop(turn);
    packed_free(turn, stored_fields);
    packed_free(turn, passing_fields);
    free(turn);
}

void turn_checkpoint(turn *turn)
{
    conversation *conversation = turn->conversation;
    states_save(turn);
    for (size_t i = 0; i < ndfc_count(turn->replies); i++)
        outbox_add(conversation, ndfc_get_bool(ndfc_at(turn->replies, i), "draft"),
                   ndfc_get(ndfc_at(turn->replies, i), "body"));
    ndfc_replace_take(&turn->replies, ndfc_list());
    if (turn->chore) {
        store_remove_chore(turn->chat->store, turn->chore);
        conversation->chores--;
        turn->chore = 0;
    }

    ndfc_value *packed = turn->phase == WAIT_USER ? NULL : pack(turn, stored_fields);
    if (packed || turn->outcome)
        conversation_save(conversation, packed);
    turn->stored_running = turn->running;
    if (turn->over)
        conversation->parked_turn = ndfc_share(packed);
    ndfc_free(packed);
    outbox_advance(conversation);
    chat_check_drained(turn->chat);
}

void turn_go(turn *turn, phase phase)
{
    turn->left_phase = turn->phase;
    turn->phase = phase;
    /* A model's answer alone is not worth a write: after a crash the model is asked again. */
    if (phase == MODEL_TURN || phase == FOLLOW_UP)
        turn_checkpoint(turn);
    machine_jump(turn, steps_of(phase));
}

void turn_focus(turn *turn, const ndfc_value *message, int64_t now_ms)
{
    ndfc_replace_take(&turn->scope.common,
                      conversation_common(turn->conversation, message, now_ms));
}

bool turn_has_cause(const turn *turn, const char *cause)
{
    return strcmp(turn->cause, cause) == 0;
}

static bool has_moved(const turn *turn)
{
    return turn->left_phase != turn->phase;
}

static ndfc_value *describe_move(turn *turn)
{
    return NDFC_MAP({"from_phase", ndfc_text(phase_names[turn->left_phase])},
                    {"to_phase", ndfc_text(phase_names[turn->phase])},
                    {"turn_result", ndfc_text(turn->outcome)});
}

static void note_move(turn *turn, seam *seam)
{
    ndfc_value *step = trace_step(turn, "phase");
    ndfc_set(step, "from", ndfc_get(seam->params, "from_phase"));
    ndfc_set(step, "to", ndfc_get(seam->params, "to_phase"));
}

const step transition_steps[] = {
    {"announce the move", has_moved, .event = EVENT_SESSION_TRANSITION, describe_move, note_move},
    {0},
};
