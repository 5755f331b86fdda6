/* The calls that have carried state for work that is not yet stored. Where a call's change had to
 * be stored ahead of its work, the list is stored with it, in the conversation's `early_calls`. */
#ifndef HOST_CHAT_CONVERSATION_STATE_CALLS_H
#define HOST_CHAT_CONVERSATION_STATE_CALLS_H

#include <ndfc/value.h>

typedef enum work_kind {
    WORK_TURN,
    WORK_MESSAGE,
    WORK_JOB,
    WORK_REPLY,
    WORK_TIMER,
} work_kind;

/* Names a piece of work, in a way that holds across a restart. */
typedef struct work_id {
    work_kind kind;
    int64_t number;
} work_id;

/* One of the two states that a call carries. */
typedef struct carried_state {
    ndfc_value *given;
    bool changed;
    bool stored_early; /* so a repeat of the call gets `given` again, and changes nothing */
} carried_state;

typedef struct state_call {
    work_id work;
    char *plugin;
    char *event;
    char *sender; /* "" for none */
    carried_state of_conversation;
    carried_state of_sender;
    bool is_stored;     /* it is in `early_calls` */
    bool awaits_repeat; /* its work was interrupted, and has not come to it again */

    /* A reset has deleted the states that it carries, so those in its reply are discarded. */
    bool is_outdated;

    struct state_call *prev, *next;
} state_call;

/* The earlier call that this one repeats, or else a new one. */
state_call *state_calls_begin(state_call **calls, work_id work, const char *plugin,
                              const char *event, const char *sender);

/* Notes that what this work has done to a plugin's state is now stored. */
void state_calls_mark_early(state_call *calls, work_id work, const char *plugin);

/* The work is interrupted: its stored calls now await their repeats, and its others go. */
void state_calls_interrupt(state_call **calls, work_id work);

/* state_calls_end removes the calls of finished work. state_calls_forget empties the states that
 * calls were given, where a NULL plugin or sender matches any. Both return whether `early_calls`
 * must be stored again. */
bool state_calls_end(state_call **calls, work_id work);
bool state_calls_forget(state_call *calls, const char *plugin, const char *sender);

void state_calls_outdate(state_call *calls, const char *plugin);

ndfc_value *state_calls_pack(const state_call *calls); /* the stored ones; NULL for none */
state_call *state_calls_unpack(const ndfc_value *packed);
void state_calls_clear(state_call **calls);

#endif
