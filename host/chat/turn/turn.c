#include "chat/turn/turn.h"

#include <stdlib.h>

#include "base/dice.h"
#include "chat/conversation/recovery.h"
#include "chat/prompt/lines.h"
#include "chat/prompt/messages.h"
#include "chat/tools/actions.h"
#include "chat/turn/phases.h"
#include "chat/turn/records.h"

static const char *const phase_names[] = {
    [WAIT_USER] = "WAIT_USER",
    [MODEL_TURN] = "MODEL_TURN",
    [TOOL_EXEC] = "TOOL_EXEC",
    [FOLLOW_UP] = "FOLLOW_UP",
};

/* Checkpoints */

static const char phase_key[] = "phase";

static const packed_field turn_fields[] = {
    PACKED(phase_key, turn, phase),
    PACKED("retries", turn, retries.count),
    {0},
};

/* A turn is stored as one map, with the fields of all these parts. */
static const struct {
    size_t offset;
    const packed_field *fields;
} stored_parts[] = {
    {0, turn_fields},
    {offsetof(turn, run.trace), trace_fields},
    {offsetof(turn, run.subject), subject_fields},
    {offsetof(turn, briefing), briefing_fields},
    {offsetof(turn, question), question_fields},
    {offsetof(turn, search), refusal_fields},
    {offsetof(turn, tools), tools_fields},
    {offsetof(turn, review), review_fields},
};

enum {
    USUAL_STORED_FIELDS = 32
};

static ndfc_value *pack_turn(const turn *turn)
{
    ndfc_value *packed = ndfc_map_sized(USUAL_STORED_FIELDS);
    for (size_t i = 0; i < NDFC_COUNT(stored_parts); i++)
        pack_into(packed, (const char *)turn + stored_parts[i].offset, stored_parts[i].fields);
    return packed;
}

static void unpack_turn(turn *turn, const ndfc_value *packed)
{
    for (size_t i = 0; i < NDFC_COUNT(stored_parts); i++)
        unpack((char *)turn + stored_parts[i].offset, stored_parts[i].fields, packed);
}

const char *turn_phase_name(const ndfc_value *packed)
{
    return phase_names[(uint64_t)ndfc_get_int(packed, phase_key) % NDFC_COUNT(phase_names)];
}

void turn_checkpoint(run *run)
{
    conversation *conversation = run->conversation;
    states_save(&run->states);
    review_save(run);
    job_finish(conversation, &run->job);

    ndfc_value *packed = run->turn->phase == WAIT_USER ? NULL : pack_turn(run->turn);
    if (packed || run->trace.outcome)
        conversation_save(conversation, packed);
    run->has_effects = run->tools->running;
    if (run->over)
        conversation->parked_turn = ndfc_share(packed);
    ndfc_free(packed);
    chat_check_drained(run->chat);
}

/* From phase to phase */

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

void turn_go(run *run, phase phase)
{
    run->turn->left_phase = run->turn->phase;
    run->turn->phase = phase;
    /* A model's answer alone is not worth a write: after a crash the model is asked again. */
    if (phase == MODEL_TURN || phase == FOLLOW_UP)
        turn_checkpoint(run);
    machine_jump(run, steps_of(phase));
}

static bool has_moved(const run *run)
{
    return run->turn->left_phase != run->turn->phase;
}

static ndfc_value *describe_move(run *run)
{
    return NDFC_MAP({FIELD_FROM_PHASE, ndfc_text(phase_names[run->turn->left_phase])},
                    {FIELD_TO_PHASE, ndfc_text(phase_names[run->turn->phase])},
                    {FIELD_TURN_RESULT, ndfc_text(outcome_name(run->trace.outcome))});
}

static void note_move(run *run, seam *seam)
{
    ndfc_value *step = trace_step(&run->trace, "phase");
    ndfc_set(step, "from", ndfc_get(seam->params, FIELD_FROM_PHASE));
    ndfc_set(step, "to", ndfc_get(seam->params, FIELD_TO_PHASE));
}

const step transition_steps[] = {
    {"announce the move", has_moved, .event = EVENT_SESSION_TRANSITION, describe_move, note_move},
    {0},
};

/* The lane */

void turn_set_sender(run *run)
{
    const subject *subject = &run->subject;
    run_set_sender(run, subject->trigger_chosen ? subject->trigger : ndfc_last(subject->unreads),
                   run->trace.began_ms);
}

static ndfc_value *supply(run *run, const char *field)
{
    if (strcmp(field, FIELD_PAYLOADS) == 0)
        return prompt_payloads(run);
    if (strcmp(field, FIELD_TOOLS) == 0)
        return prompt_tools(run);
    if (strcmp(field, FIELD_SEEN_SIGNATURES) == 0)
        return call_signatures(run);
    if (strcmp(field, FIELD_HISTORY_TEXT) != 0)
        return gate_supply(run, field);
    ndfc_value *history = run_history(run);
    ndfc_value *lines = lines_of(run->conversation, history, run->trace.began_ms);
    ndfc_value *text = ndfc_text_take(ndfc_text_join(lines, "\n"));
    ndfc_free(lines);
    ndfc_free(history);
    return text;
}

static void clear(run *run)
{
    turn *turn = run->turn;
    collection_clear(&turn->collection);
    briefing_clear(&turn->briefing);
    question_clear(&turn->question);
    generation_clear(&turn->generation);
    packed_clear(&turn->search, refusal_fields);
    tools_clear(&turn->tools);
    review_clear(&turn->review);
    free(turn->retries.failure);
}

static run *turn_new(conversation *conversation)
{
    static const run_kind kind = {LANE_TURN, clear, turn_give_up, supply, turn_checkpoint};
    turn *turn = run_new(sizeof *turn, &kind, conversation);
    run *run = &turn->run;
    run->turn = turn;
    run->briefing = &turn->briefing;
    run->question = &turn->question;
    run->tools = &turn->tools;
    run->review = &turn->review;
    turn->briefing.own_tools = actions_declare;
    return run;
}

/* Each trace has dice of its own. */
static void open_trace(run *run, const ndfc_value *recorded)
{
    conversation *conversation = run->conversation;
    if (recorded) {
        ndfc_assign(&conversation->persona, optional_text(recorded, TRACE_PERSONA_KEY));
        conversation->persona_ms = ndfc_get_int(recorded, TRACE_PERSONA_TIME_KEY);
    }
    run->trace.persona_ms = conversation->persona_ms;
    ndfc_assign(&run->trace.chosen_persona, conversation->persona);
    uint64_t seed = dice_mix_text(run->chat->seed, conversation->stream);
    trace_open(&run->trace, dice_mix(seed, (uint64_t)conversation->session.turns), recorded);
    run->trace.horizon = run_horizon(run, recorded);
}

static void unpark(run *run, const ndfc_value *recorded)
{
    conversation *conversation = run->conversation;
    trace *trace = &run->trace;
    unpack_turn(run->turn, conversation->parked_turn);
    ndfc_replace_take(&conversation->parked_turn, NULL);
    conversation->session.retry_ms = 0;
    run->turn->left_phase = run->turn->phase;
    context_load(&conversation->context, run->chat->store, conversation->id);
    if (!trace->steps) { /* It was waiting to try again. */
        open_trace(run, recorded);
        return;
    }
    trace->began_us =
        clock_ticks_us(run->chat->clock) - ndfc_get_int(ndfc_last(trace->steps), "at_us");
    trace_note(trace, "The turn was interrupted here, and taken up again from the store.");
}

static void start_afresh(run *run, const ndfc_value *recorded)
{
    run->tools->made_calls = ndfc_list();
    run->tools->used_tools = ndfc_list();
    run->job = job_next(run->conversation, LANE_TURN);
    if (run->job.id) {
        records_narrow_job(run);
        run->trace.cause = run->job.kind;
        run->trace.job = job_pack(&run->job);
    }
    open_trace(run, recorded);
}

void turn_begin(conversation *conversation, const ndfc_value *recorded)
{
    run *run = turn_new(conversation);
    bool parked = conversation->parked_turn != NULL;
    if (parked)
        unpark(run, recorded);
    else
        start_afresh(run, recorded);
    run_open(run, (work_id){WORK_TURN});
    if (parked && ndfc_count(run->trace.steps))
        states_assume_overlap(&run->states, run_horizon(run, NULL));
    turn_set_sender(run);
    machine_start(run, parked ? steps_of(run->turn->phase) : wait_user_steps);
}
