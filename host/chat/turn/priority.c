#include "chat/turn/priority.h"

#include "chat/turn/phases.h"
#include "chat/turn/recognition.h"

static bool answers_address(const run *run)
{
    const ndfc_value *unreads = run->subject.unreads;
    const message_row *recognized = unreads ? NULL : recognition_row(run);
    if (recognized)
        return question_is_for_bot(run, recognized->message);
    for (size_t i = 0; i < ndfc_count(unreads); i++)
        if (question_is_for_bot(run, ndfc_at(unreads, i)))
            return true;
    return false;
}

model_priority priority_of(run *run)
{
    if (!run)
        return MODEL_PRIORITY_USUAL;
    if (run->kind->lane == LANE_COMMAND || run->conversation->type == CHAT_TYPE_PRIVATE)
        return MODEL_PRIORITY_ADDRESSED;
    if (!run->turn)
        return MODEL_PRIORITY_USUAL;
    if (machine_seam(run, EVENT_PREPROCESS))
        return run->turn->collection.is_addressed ? MODEL_PRIORITY_ADDRESSED : MODEL_PRIORITY_GATE;
    return answers_address(run) ? MODEL_PRIORITY_ADDRESSED : MODEL_PRIORITY_USUAL;
}

/* A replay knows from the recorded answers which calls were overtaken. */
void priority_note_arrival(run *turn, const ndfc_value *message)
{
    if (!turn->chat->replayer && question_is_for_bot(turn, message))
        turn->turn->collection.delays_address = true;
}

bool priority_is_overtaken(run *run)
{
    return priority_of(run) == MODEL_PRIORITY_GATE && run->turn->collection.delays_address;
}

void priority_void_gate(run *run)
{
    if (run->turn)
        run->turn->collection.is_gate_void = true;
}
