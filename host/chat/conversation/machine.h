/* Takes a run through tables of steps. A step is any of these, in this order:
 *
 *     begin    gives the params of its event, which the handlers of weight 0 and over then get
 *     act      does the work; for an event this is its default, unless a handler has stopped it
 *     inner    is a table that does more of it, on the same terms
 *              (then the handlers below weight 0 get the event)
 *     resume   takes the result
 *
 * A run has one pending operation at a time. An `act` that begins one calls machine_wait, and its
 * completion calls machine_wake. */
#ifndef HOST_CHAT_CONVERSATION_MACHINE_H
#define HOST_CHAT_CONVERSATION_MACHINE_H

#include "chat/conversation/shared.h"
#include "hook/seam.h"

typedef struct step step;

/* A table ends with a NULL name. */
struct step {
    const char *name;
    bool (*when)(const run *run); /* NULL is always */
    bool repeats;                 /* for as long as `when` holds */
    event_id event;
    ndfc_value *(*begin)(run *run);
    void (*act)(run *run, seam *seam);
    const step *inner;
    void (*resume)(run *run, const seam *seam);
};

typedef enum machine_stage {
    STAGE_BEGIN,
    STAGE_ACT,
    STAGE_INNER,
    STAGE_BELOW,
    STAGE_RESUME,
} machine_stage;

typedef struct machine_frame {
    const step *step;
    machine_stage stage;
    seam seam;
} machine_frame;

enum {
    MACHINE_DEPTH = 6
};

typedef struct machine {
    machine_frame frames[MACHINE_DEPTH];
    size_t depth;
    const step *next_table;
    bool waiting;
} machine;

/* Goes through `table` until the run waits, or is over and freed. */
void machine_start(run *run, const step *table);

/* Once the function that calls this has returned, the run goes on at the top of `table`. */
void machine_jump(run *run, const step *table);

void machine_wait(run *run);
void machine_wake(void *run);

/* The innermost open seam of this event, or NULL. */
seam *machine_seam(run *run, event_id event);

/* As seam_called_us, for the call that the run waits for. */
int64_t machine_called_us(const run *run, int pid);

/* Closes every seam, and withdraws a call that is in flight. */
void machine_unwind(run *run);

#endif
