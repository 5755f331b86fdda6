/* A run: one lane's way through a table of steps, for one piece of work.
 *
 * Lanes
 *
 * Intake shows each message to plugins, the turn asks the model and runs its tools, and delivery
 * reviews what `send` was given and hands replies to the adapter. The command lane runs commands,
 * and the timer lane hands plugins their timers. Only the turn ever waits for the model, a retry or
 * a cooldown. Each lane takes its work from the store and leaves its result there, so no lane calls
 * another: intake leaves unread messages for the turn and commands for their lane, those two and
 * timers leave replies for delivery, and delivery leaves `sent` jobs for intake.
 *
 * Checkpoints
 *
 * What a run does stays in memory until a checkpoint stores all of it in one callback, and so in
 * one transaction. After a crash, the work since the last checkpoint is done again from the start.
 * Intake, a timer and `send` have one checkpoint, at their end. A turn also has one after it has
 * put a message's media into words, before each model request, between tool calls, and before a
 * call with effects, which is marked so that it is never made again. A command is marked in the
 * same way.
 *
 * Plugins' state
 *
 * The state is the one thing that lanes share, and the host cannot merge two versions of it. Two
 * rules make every change count exactly once.
 *
 * First, the calls that carry one plugin's state for one conversation go one at a time (seam.c).
 * Each is given what the last one left, whichever lane that came from. So a slow handler of such a
 * plugin makes the other lanes wait, if they need that plugin too.
 *
 * Second, a change belongs to its run's next checkpoint, but another lane may need it sooner: the
 * gate has changed a state and now waits for a model, say, while intake goes on. Waiting would tie
 * the lanes together. Storing the change alone would count it twice if the run were done again. So
 * it is stored early with a list of the calls that made it (state_calls.h). If the run is done
 * again, those calls get the state that they had the first time, and the state that they return is
 * discarded. The checkpoint deletes the list. */
#ifndef HOST_CHAT_CONVERSATION_RUN_H
#define HOST_CHAT_CONVERSATION_RUN_H

#include "chat/conversation/conversation.h"
#include "chat/conversation/job.h"
#include "chat/conversation/machine.h"

/* What the owner of a lane does for its runs. */
typedef struct run_kind {
    lane lane;
    void (*clear)(run *run); /* frees what its parts hold */

    /* Ends the run, because a required plugin fails on it every time. */
    void (*give_up)(run *run, const char *problem);

    /* These two may be NULL. `supply` builds a field that is too costly to build for nobody. */
    ndfc_value *(*supply)(run *run, const char *field);
    void (*checkpoint)(run *run);
} run_kind;

/* What a run is about. */
typedef struct subject {
    char *persona;            /* who answers */
    char *task;               /* that a plugin has chosen for this turn, or NULL */
    ndfc_value *unreads;      /* the messages that it answers */
    int64_t seq;              /* of the last of them */
    ndfc_value *earlier_seqs; /* of the others, or NULL */
    bool is_named;            /* an operator has chosen them */

    /* The seq of the first, until the question is written. It is 0 for messages that an operator
     * named. */
    int64_t first_seq;

    ndfc_value *trigger; /* the message on whose behalf tools run */
    bool trigger_chosen; /* a handler chose that message */
    bool is_outdated;    /* a message that it has read has since been recalled or edited */
} subject;

struct run {
    seam_scope scope; /* first, so that its callbacks find the run */
    const run_kind *kind;
    chat *chat;
    conversation *conversation;
    machine machine;
    bool over;           /* set by its last step; the machine then frees it */
    bool has_effects;    /* its last checkpoint says that a call with effects may be running */
    bool awaits_erasure; /* the plugin that it waits for has asked for one */

    job job;
    subject subject;
    trace trace;
    state_changes states;
    struct claim *claim; /* for the media that it holds or waits to read; or NULL */

    /* Its pending operation, unless that is a call to a plugin. */
    store_waiter *waiter;
    const struct notification *awaited;
    model_call *asking;
    ndfc_value *noted_request; /* for its bill */
    ndfc_value *model_step;
    void (*answered)(run *run, const model_answer *answer);

    /* The parts that the folders above this one add to a run. A folder uses only its own part and
     * those of the folders below it. */
    struct review *review;
    struct intake *intake;
    struct briefing *briefing;
    struct question *question;
    struct tools *tools;
    struct turn *turn;
};

/* What a checkpoint stores of the subject. */
extern const packed_field subject_fields[];

/* `size` is that of a struct that starts with the run and goes on with its parts. */
void *run_new(size_t size, const run_kind *kind, conversation *conversation);
void run_free(run *run);

/* Readies the run for calls to plugins. Its trace must be open. */
void run_open(run *run, work_id work);

/* The horizon for a run that begins now (see conversation_horizon). */
int64_t run_horizon(const run *run, const ndfc_value *recorded);

/* Makes this message's sender the one that events are about. `message` may be NULL. */
void run_set_sender(run *run, const ndfc_value *message, int64_t now_ms);

/* These two serve in tables of steps. The first tells whether the run has no outcome yet, and the
 * second copies its job's `event`. */
bool run_is_undecided(const run *run);
ndfc_value *run_job_event(run *run);

/* Who answers. It is the usual persona if the config has lost the run's own meanwhile. */
const persona_config *run_persona(const run *run);

/* The latest history before its unread messages. The second also gives the seq of its first. */
ndfc_value *run_history(const run *run);
ndfc_value *run_history_from(const run *run, int64_t *first_seq);

/* These two make the run wait. The model call is traced as a step of this kind. */
void run_await_commit(run *run);
void run_ask_model_take(run *run, const char *kind, const model_request *request,
                        ndfc_value *prompt,
                        void (*answered)(struct run *run, const model_answer *answer));

/* The run on whose behalf this process asks the host: the one that called it last and still waits
 * for it, or else the turn. It may be NULL. */
run *run_behind_request(const conversation *conversation, int pid);

#endif
