/* What the files of this folder share: the turn, its phases, and the ways to end it. */
#ifndef HOST_CHAT_TURN_PHASES_H
#define HOST_CHAT_TURN_PHASES_H

#include "chat/outbox/review.h"
#include "chat/prompt/briefing.h"
#include "chat/prompt/question.h"
#include "chat/tools/tools.h"
#include "chat/turn/collection.h"
#include "chat/turn/refusal.h"

/* These numbers are stored. */
typedef enum phase {
    WAIT_USER = 0,
    MODEL_TURN = 1,
    TOOL_EXEC = 2,
    FOLLOW_UP = 3,
} phase;

/* The request to the model that is under way, and its answer. */
typedef struct generation {
    int overflows;
    ndfc_value *payloads; /* these two as plugins have changed them, or NULL */
    ndfc_value *tools;
    char *text;
    const char *why_empty; /* the reason to give if it has neither text nor calls */
    ndfc_value *calls;
    ndfc_value *usage;
    ndfc_value *vendor;
} generation;

/* Tries that have failed. */
typedef struct retries {
    int64_t count;
    int64_t asked_ms; /* the pause that the endpoint has asked for, or 0 */
    char *failure;    /* why the turn has failed for good, or NULL */
} retries;

/* The rest that follows a stop. */
typedef struct cooldown {
    int64_t length_ms;
    double wake_probability;
} cooldown;

typedef struct turn {
    run run;
    int64_t phase;
    phase left_phase;

    collection collection;
    briefing briefing;
    question question;
    generation generation;
    refusal_search search;
    tools tools;
    review review;
    retries retries;
    cooldown cooldown;
} turn;

extern const step wait_user_steps[];
extern const step model_turn_steps[]; /* FOLLOW_UP too */
extern const step tool_exec_steps[];
extern const step ending_steps[]; /* back to WAIT_USER */

/* From turn.c */
extern const step transition_steps[];
void turn_go(run *run, phase phase);
void turn_checkpoint(run *run);

/* Makes events be about the sender whom the turn answers. */
void turn_set_sender(run *run);

/* From gate.c. The first makes a recheck the turn's cause, if one is due and nothing else is. */
void gate_take_recheck(run *run);
bool gate_is_faced(const run *run);
extern const step gate_steps[];

/* A param of `preprocess` that is built only if a plugin asks for it; NULL for any other. */
ndfc_value *gate_supply(run *run, const char *field);

/* From model_turn.c */
void generation_clear(generation *generation);

/* From exit.c. The first gives the generation its text and calls. The second adds a send_text for
 * an answer that stands beside nothing but pass_and_wait or stop_conversation. */
void exit_take_answer(run *run, const model_answer *answer);
ndfc_value *exit_calls_with_text(run *run, const ndfc_value *calls);

/* From cooldown.c */
extern const step cooldown_steps[];
void cooldown_try_waking(run *run, const ndfc_value *message);

/* From ending.c */

/* Ends the turn with the outcome that was decided. With no outcome, no trace is written. */
void turn_finish(run *run, seam *seam);

/* Parks the turn for another try, or fails it if none is left. The review's `rejection` says
 * why. */
void turn_retry(run *run, seam *seam);

void turn_give_up(run *run, const char *problem);

#endif
