#include "chat/machine.h"

#include <assert.h>

#include "chat/turn.h"

static void push(machine *machine, const step *table)
{
    assert(machine->depth < MACHINE_DEPTH);
    machine->frames[machine->depth++] = (machine_frame){.step = table};
}

static void offer(turn *turn, seam *seam, seam_side side)
{
    if (seam->event && seam_offer(seam, side, machine_wake, turn))
        machine_wait(turn);
}

static void begin(turn *turn, machine_frame *frame)
{
    const step *step = frame->step;
    if (!step->name) {
        turn->machine.depth--;
    } else if (step->when && !step->when(turn)) {
        frame->step++;
    } else {
        frame->stage = STAGE_ACT;
        if (step->event)
            seam_open_take(&frame->seam, &turn->scope, step->event, step->begin(turn));
        offer(turn, &frame->seam, SEAM_ABOVE);
    }
}

static void resume(turn *turn, machine_frame *frame)
{
    const step *step = frame->step;
    if (frame->seam.failure == SEAM_UNAVOIDABLE) {
        turn_give_up(turn, frame->seam.problem);
        return;
    }
    if (step->event)
        seam_publish(&frame->seam);
    if (step->resume)
        step->resume(turn, &frame->seam);
    seam_close(&frame->seam);
    frame->stage = STAGE_BEGIN;
    frame->step += !step->repeats;
}

static void advance(turn *turn, machine_frame *frame)
{
    const step *step = frame->step;
    switch (frame->stage) {
    case STAGE_BEGIN:
        begin(turn, frame);
        return;
    case STAGE_ACT:
        frame->stage = STAGE_INNER;
        if (step->act && !frame->seam.stopped)
            step->act(turn, &frame->seam);
        return;
    case STAGE_INNER:
        frame->stage = STAGE_BELOW;
        if (step->inner && !frame->seam.stopped)
            push(&turn->machine, step->inner);
        return;
    case STAGE_BELOW:
        frame->stage = STAGE_RESUME;
        offer(turn, &frame->seam, SEAM_BELOW);
        return;
    case STAGE_RESUME:
        resume(turn, frame);
        return;
    }
}

void machine_run(turn *turn)
{
    machine *machine = &turn->machine;
    while (!machine->waiting && !turn->over) {
        if (machine->next_table) {
            machine_unwind(turn);
            push(machine, machine->next_table);
            machine->next_table = NULL;
        }
        assert(machine->depth > 0); /* every phase ends with a jump, or ends the turn */
        advance(turn, &machine->frames[machine->depth - 1]);
    }
    if (turn->over) {
        conversation_stir(turn->conversation);
        turn_free(turn);
    }
}

void machine_jump(turn *turn, const step *table)
{
    turn->machine.next_table = table;
}

void machine_wait(turn *turn)
{
    turn->machine.waiting = true;
}

void machine_wake(void *turn)
{
    ((struct turn *)turn)->machine.waiting = false;
    machine_run(turn);
}

seam *machine_seam(turn *turn, event_id event)
{
    for (size_t i = turn->machine.depth; i-- > 0;)
        if (turn->machine.frames[i].seam.event == event)
            return &turn->machine.frames[i].seam;
    return NULL;
}

void machine_unwind(turn *turn)
{
    while (turn->machine.depth > 0)
        seam_close(&turn->machine.frames[--turn->machine.depth].seam);
}
