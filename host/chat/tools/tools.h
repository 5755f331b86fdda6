/* A turn's tool calls: those of the model's latest answer, and what has come of all of them. */
#ifndef HOST_CHAT_TOOLS_TOOLS_H
#define HOST_CHAT_TOOLS_TOOLS_H

#include "chat/conversation/run.h"
#include "chat/tools/made.h"

/* What becomes of the current call. */
typedef struct call_state {
    const ndfc_value *tool; /* in the brief; NULL for one that is not offered */
    ndfc_value *args;
    ndfc_value *result;
    ndfc_value *returned;    /* by the plugin that ran it, before any other saw it */
    ndfc_value *attachments; /* that it returned, by ref */
    char *remark;            /* what the model is told of them, after the result */
    result_kind kind;
    bool concluded; /* it has its result, and nothing more is to run */
    bool ran;
    bool replaced; /* by a handler of run_tool_call */
    bool must_read;
    bool repeatable; /* it may be made again in this turn */
    int64_t began_us;
} call_state;

/* What is to follow the turn, as pass_and_wait, stop_conversation or the gate has asked. */
typedef struct turn_pause {
    bool passed;
    double wait_seconds;
    bool stopped;
    double stop_minutes;
} turn_pause;

typedef struct tools {
    int64_t rounds;
    ndfc_value *calls; /* the schema's tool_call records */
    char *aside;       /* the words that the model wrote beside them, or NULL */
    int64_t index;     /* of the current one */
    bool running;      /* that call has effects, and may have begun */
    bool must_read;    /* the model has yet to read a result of this round */
    call_state call;
    ndfc_value *made_calls; /* those that a later one could repeat */
    ndfc_value *used_tools;
    ndfc_value *fleeting; /* the numbers of the passages that only this turn may read */
    made made;
    turn_pause pause;
} tools;

extern const packed_field tools_fields[];

void tools_clear(tools *tools);
void call_state_clear(call_state *call);

const ndfc_value *call_current(const run *run); /* NULL after the last */
const char *call_name(const run *run);
bool call_is_open(const run *run);
ndfc_value *call_signatures(const run *run);

/* These give the current call its result: a phrase of the host's, or that its outcome is unknown.
 */
void call_conclude(run *run, const char *phrase, const char *detail);
void call_conclude_uncertain(run *run, const char *problem);

/* Adds the result to the context, and moves to the next call. */
void call_answer(run *run, const char *text);

/* At the turn's end, puts a phrase in place of the results that were for this turn alone. */
void tools_forget_fleeting(run *run);

#endif
