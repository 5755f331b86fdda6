/* Plugins' state for one conversation, which its lanes share. A change stays in memory until the
 * work that made it is stored. run.h explains how each change comes to count exactly once. */
#ifndef HOST_CHAT_CONVERSATION_STATES_H
#define HOST_CHAT_CONVERSATION_STATES_H

#include "chat/conversation/shared.h"
#include "hook/seam.h"

/* One for each conversation. Start from {0}. */
typedef struct state_cache {
    struct plugin_state *states;
    seam_queue queue;

    /* For each piece of unfinished work, the calls whose changes are stored already. It is a copy
     * of the conversation's column of that name, and nearly always NULL. */
    ndfc_value *counted;

    /* How often the lanes beside the turn have changed a state, and the last message that did. */
    int64_t side_changes;
    int64_t side_seq;
} state_cache;

/* Names a piece of work, in a way that holds across a restart. */
typedef struct work_id {
    enum {
        WORK_TURN,
        WORK_MESSAGE,
        WORK_JOB,
        WORK_REPLY,
    } kind;
    int64_t number;
} work_id;

/* What one piece of work has done to the states since it was last stored. */
typedef struct state_changes {
    conversation *conversation; /* NULL once they are dropped */
    work_id work;
    int64_t seq; /* of intake's message; 0 in the other lanes */
    struct state_call *calls;
    struct state_call *current;

    /* For a replay: where the other lanes changed a state under this run. */
    ndfc_value *overlaps;
    int64_t side_changes;
} state_changes;

/* Makes the scope's calls carry state. */
void states_begin(state_changes *changes, conversation *conversation, work_id work,
                  seam_scope *scope);

/* Stores the changes. Call it in the callback that stores the work itself. */
void states_save(state_changes *changes);

/* Undoes what is not stored, so that the work can be done again. */
void states_drop(state_changes *changes);

/* Call it for work that will never be done again. */
void states_abandon(conversation *conversation, work_id work);

/* Empties the states that match. NULL matches any. */
void state_cache_forget(state_cache *cache, const char *plugin, const char *sender);

/* Lets go of the states that the store holds too, if the cache has more than `most`. */
void state_cache_trim(state_cache *cache, size_t most);
void state_cache_clear(state_cache *cache);

#endif
