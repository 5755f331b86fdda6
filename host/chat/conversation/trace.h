/* The record of a run: who decided what, and why. docs/behaviour.md gives its form. */
#ifndef HOST_CHAT_CONVERSATION_TRACE_H
#define HOST_CHAT_CONVERSATION_TRACE_H

#include "chat/conversation/packing.h"
#include "chat/conversation/shared.h"

/* Why a run began. */
typedef enum cause {
    CAUSE_MESSAGE,
    CAUSE_TIMER, /* the model's own, from pass_and_wait */
    CAUSE_JOB,   /* a timer from `schedule` */
    CAUSE_RESUME,
    CAUSE_MANUAL,
    CAUSE_RETRY,
    CAUSE_SEND,
    CAUSE_SENT,
    CAUSE_NOTICE,
    CAUSE_EDIT,
    CAUSE_COMMAND,
    CAUSE_CONTROL, /* a reset, a mute or an erasure, which is no run but has a trace */
    CAUSE_RECHECK, /* the gate has asked to be asked again */
} cause;

extern const char *const cause_names[];

/* The words for a step's `cut` and `refusal`, by model_cut and model_refusal. The first is "", for
 * a step that lacks the field, and NULL ends each table. */
extern const char *const cut_names[];
extern const char *const refusal_names[];

typedef struct trace {
    conversation *conversation;
    cause cause;
    outcome outcome; /* OUTCOME_NONE until it is decided */
    char *reason;
    char *decided_by;
    char *gate_reason;
    ndfc_value *steps;
    ndfc_value *replies; /* each with its verdict */
    int64_t tokens;
    int64_t began_ms;
    int64_t began_us; /* the ticks from which its steps are timed */

    /* What a replay needs in order to repeat the run */
    int64_t seed;
    int64_t horizon; /* it reads no posted message with a higher seq */
    ndfc_value *job;
    ndfc_value *readings; /* of counters and searches */
    bool refreshed;
    char *chosen_persona; /* the conversation's, when the turn began */
    int64_t persona_ms;   /* and when that was chosen */
    ndfc_value *overlaps; /* [{event, nth, seq, time_ms}]: where another lane had changed a state */
    int64_t intake_steps; /* how many of its first steps came from intake */
    int64_t intake_us;    /* and how long those took */
} trace;

/* Keys of a stored trace that a replay reads. They are part of the store's format. */
#define TRACE_JOB_KEY "errand"
#define TRACE_TURN_NUMBER_KEY "pass"
#define TRACE_INTAKE_STEPS_KEY "intake_steps" /* which a trace of store version 1 lacks */

#define TRACE_PERSONA_KEY "chosen_persona"
#define TRACE_PERSONA_TIME_KEY "persona_ms"
#define TRACE_INTERRUPTED_KEY "interrupted" /* a turn that a reset or a mute has ended */
#define TRACE_RESET_KEY "reset_seq"         /* the conversation's, at an erasure */
#define TRACE_STATES_KEY "states"           /* what a command has left */

/* What a checkpoint stores of it. */
extern const packed_field trace_fields[];

/* Starts the clock and the steps. A `recorded` trace gives its time and dice instead of `seed`. */
void trace_open(trace *trace, uint64_t seed, const ndfc_value *recorded);
void trace_clear(trace *trace);

/* Adds a step, and returns it for the caller to fill in. The trace owns it. */
ndfc_value *trace_step(trace *trace, const char *kind);
void trace_note(trace *trace, const char *format, ...) NDFC_PRINTF(2, 3);

/* Returns false, and adds nothing, if the trace has too many readings already. */
bool trace_add_reading(trace *trace, const ndfc_value *reading);

/* Adds the steps of one message's intake, and moves the trace's start back to make room. */
void trace_add_intake(trace *trace, const ndfc_value *steps);

void trace_decide(trace *trace, outcome outcome, const char *format, ...) NDFC_PRINTF(3, 4);
int64_t trace_elapsed_us(const trace *trace);

/* Fill in the step of a model call. `prompt` is its messages, or the places that hold them. */
void trace_describe_request_take(ndfc_value *step, const model_request *request,
                                 ndfc_value *prompt);
void trace_describe_answer(trace *trace, ndfc_value *step, const model_answer *answer,
                           const ndfc_value *bill);

/* A copy without images, or NULL if even that is too large to keep. */
ndfc_value *trace_bounded(const ndfc_value *value);

/* Stores the trace and tells plugins. It is about `messages`, which may be NULL, and `more` is a
 * map of further fields. */
void trace_write_take(const trace *trace, const ndfc_value *messages, const char *persona,
                      ndfc_value *more);

/* The same for a message that comes to no run. */
void trace_silence(conversation *conversation, const ndfc_value *message, outcome outcome,
                   const char *reason);

#endif
