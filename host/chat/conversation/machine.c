#include "chat/conversation/machine.h"

#include <assert.h>

#include "chat/conversation/run.h"
#include "chat/conversation/schedule.h"

static void push(machine *machine, const step *table)
{
    assert(machine->depth < MACHINE_DEPTH);
    machine->frames[machine->depth++] = (machine_frame){.step = table};
}

static void offer(run *run, seam *seam, seam_side side)
{
    if (seam->event && seam_offer(seam, side, machine_wake, run))
        machine_wait(run);
}

static bool is_held_by_replay(const run *run, event_id event)
{
    chat_replayer *replayer = run->chat->replayer;
    return replayer && event && run->kind->lane == LANE_TURN &&
           replayer->holds_turn(replayer, event, run->scope.opened[event] + 1);
}

static void begin(run *run, machine_frame *frame)
{
    const step *step = frame->step;
    if (!step->name) {
        run->machine.depth--;
    } else if (step->when && !step->when(run)) {
        frame->step++;
    } else if (is_held_by_replay(run, step->event)) {
        machine_wait(run);
    } else {
        frame->stage = STAGE_ACT;
        if (step->event)
            seam_open_take(&frame->seam, &run->scope, step->event, step->begin(run));
        offer(run, &frame->seam, SEAM_ABOVE);
    }
}

static void resume(run *run, machine_frame *frame)
{
    const step *step = frame->step;
    if (frame->seam.failure == SEAM_UNAVOIDABLE) {
        run->kind->give_up(run, frame->seam.problem);
        return;
    }
    if (step->event)
        seam_publish(&frame->seam);
    if (step->resume)
        step->resume(run, &frame->seam);
    seam_close(&frame->seam);
    frame->stage = STAGE_BEGIN;
    frame->step += !step->repeats;
}

static void advance(run *run, machine_frame *frame)
{
    const step *step = frame->step;
    switch (frame->stage) {
    case STAGE_BEGIN:
        begin(run, frame);
        return;
    case STAGE_ACT:
        frame->stage = STAGE_INNER;
        if (step->act && !frame->seam.stopped)
            step->act(run, &frame->seam);
        return;
    case STAGE_INNER:
        frame->stage = STAGE_BELOW;
        if (step->inner && !frame->seam.stopped)
            push(&run->machine, step->inner);
        return;
    case STAGE_BELOW:
        frame->stage = STAGE_RESUME;
        offer(run, &frame->seam, SEAM_BELOW);
        return;
    case STAGE_RESUME:
        resume(run, frame);
        return;
    }
}

static void go_on(run *run)
{
    machine *machine = &run->machine;
    while (!machine->waiting && !run->over) {
        if (machine->next_table) {
            machine_unwind(run);
            push(machine, machine->next_table);
            machine->next_table = NULL;
        }
        assert(machine->depth > 0); /* An outermost table ends with a jump, or ends the run. */
        advance(run, &machine->frames[machine->depth - 1]);
    }
    if (run->over) {
        conversation_schedule(run->conversation);
        run_free(run);
    }
}

void machine_start(run *run, const step *table)
{
    machine_jump(run, table);
    go_on(run);
}

void machine_jump(run *run, const step *table)
{
    run->machine.next_table = table;
}

void machine_wait(run *run)
{
    run->machine.waiting = true;
}

void machine_wake(void *run)
{
    ((struct run *)run)->machine.waiting = false;
    go_on(run);
}

seam *machine_seam(run *run, event_id event)
{
    for (size_t i = run->machine.depth; i-- > 0;)
        if (run->machine.frames[i].seam.event == event)
            return &run->machine.frames[i].seam;
    return NULL;
}

int64_t machine_called_us(const run *run, int pid)
{
    const machine *machine = &run->machine;
    return machine->depth ? seam_called_us(&machine->frames[machine->depth - 1].seam, pid) : -1;
}

void machine_unwind(run *run)
{
    while (run->machine.depth > 0)
        seam_close(&run->machine.frames[--run->machine.depth].seam);
}
