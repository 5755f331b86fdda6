/* One pass of a conversation through the state machine, from WAIT_USER back to WAIT_USER.
 *
 * What a turn does stays in memory until a checkpoint stores it all at once: plugin state, the
 * context's new passages, replies, and the turn itself. After a crash the turn goes on from its
 * last checkpoint, so each of those is stored exactly once. */
#ifndef HOST_CHAT_TURN_H
#define HOST_CHAT_TURN_H

#include "chat/conversation.h"
#include "chat/machine.h"

/* Stored by number. */
typedef enum phase {
    WAIT_USER,
    MODEL_TURN,
    TOOL_EXEC,
    FOLLOW_UP,
} phase;

extern const char *const phase_names[];

/* What becomes of one call. */
typedef struct turn_call {
    const ndfc_value *tool; /* in the brief; NULL for one that is not offered */
    ndfc_value *args;
    ndfc_value *result;
    bool settled;     /* it has its result, and nothing more is to run */
    const char *kind; /* the schema's result_kind */
    bool ran;
    bool replaced;        /* by a handler of run_tool_call */
    ndfc_value *returned; /* by the plugin that ran it, before any other saw it */
    bool must_read;
    bool repeatable; /* it may be made again in this turn */
    int64_t began_us;
} turn_call;

struct turn {
    seam_scope scope; /* first, so that its callbacks find the turn */
    chat *chat;
    conversation *conversation;
    machine machine;
    bool over;
    bool stored_running; /* `running`, as of the last checkpoint */
    model_call *asking;
    store_waiter *waiter;
    struct plugin_state *states;

    /* Stored at a checkpoint: for the trace */
    char *cause;
    int64_t began_ms;
    int64_t seed;
    int64_t horizon;    /* the last message that was stored when it began */
    ndfc_value *errand; /* the chore that it carries out */
    ndfc_value *steps;
    ndfc_value *spoken;   /* each reply and its verdict */
    ndfc_value *readings; /* of counters */
    char *decided_by;
    char *gate_reason;
    int64_t tokens;
    bool refreshed;

    /* Stored: the question */
    char *persona;
    ndfc_value *unreads;
    int64_t record;   /* the seq of the last of them */
    int64_t question; /* the passage that holds them */
    char *prompt;     /* which this turn sends in its place: with the notes that only it sees */
    char *history_text;
    ndfc_value *images; /* [{ref, number}] */

    /* Stored: how far it has come */
    int64_t phase;
    int64_t rounds;
    int64_t retries;
    ndfc_value *trigger;
    ndfc_value *calls;
    int64_t call_index;
    bool running;           /* that call has effects, and may have begun */
    ndfc_value *made_calls; /* those that a later one could repeat */
    ndfc_value *used_tools;
    bool must_read;
    bool passed;
    double wait_seconds;
    bool stopped;
    double stop_minutes;
    int64_t sent;
    int64_t drafted;
    char *dropped;   /* why a reply was not sent */
    char *rejection; /* why the generation must be tried again */

    /* Waiting for the next checkpoint */
    ndfc_value *replies; /* [{draft, body}] */
    int64_t chore;

    /* WAIT_USER's own */
    ndfc_value *arrivals; /* rows to take in */
    size_t arrival_index;
    size_t image_index;
    ndfc_value *arrival; /* the one in hand, as plugins have left it */
    bool ignoring;
    char *ignored; /* why the last one that is ignored is */
    ndfc_value *received;
    size_t kept; /* how many of them are unread */
    bool stale;  /* a message was recalled under it */
    int64_t asked_seq;
    int64_t flush_count;
    ndfc_value *lines;
    int64_t image_count;
    char *mutations;
    char *resume_text;
    ndfc_value *fragments;
    char *notes;   /* the end of the prompt, which only this turn sees */
    char *lasting; /* the prompt without them */
    int64_t epoch;
    bool opens_session;
    ndfc_value *brief;
    ndfc_value *history;

    /* The other phases' own */
    phase left_phase;
    int overflows;
    int64_t retry_after_ms;
    ndfc_value *edits; /* of the request, by plugins */
    ndfc_value *model_step;
    ndfc_value *answer; /* {message, tool_calls, usage, vendor} */
    turn_call call;
    ndfc_value *reply; /* under review */
    int64_t cooldown_ms;
    double wake_probability;
    char *failure; /* for the record */
    const char *outcome;
    char *reason;
};

/* Takes up the parked turn, or begins a pass. A replay gives the `recorded` trace, whose dice the
 * pass then throws. */
void turn_begin(conversation *conversation, const ndfc_value *recorded);
void turn_free(turn *turn);

void turn_checkpoint(turn *turn);
void turn_go(turn *turn, phase phase);

/* Makes this message's sender, which may be NULL, the one that events are about. */
void turn_focus(turn *turn, const ndfc_value *message, int64_t now_ms);

bool turn_has_cause(const turn *turn, const char *cause);

/* The latest history, as messages. */
ndfc_value *turn_history(const turn *turn);

/* From ending.c: the ways in which a pass ends. `outcome` is one of the schema's. */
void turn_decide(turn *turn, const char *outcome, const char *format, ...) NDFC_PRINTF(3, 4);
void turn_finish(turn *turn, seam *seam); /* with what was decided; untraced if nothing was */
void turn_retry(turn *turn, seam *seam);  /* for the reason in `rejection` */
void turn_give_up(turn *turn, const char *problem);

/* From states.c */
void states_attach(turn *turn);
void states_save(turn *turn);
void states_drop(turn *turn);
void states_forget(turn *turn, const char *plugin, const char *sender); /* NULL matches any */

#endif
