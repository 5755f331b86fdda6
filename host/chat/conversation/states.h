/* Plugins' state for one conversation, which its lanes share. A change stays in memory until the
 * work that made it is stored. run.h explains how each change comes to count exactly once. */
#ifndef HOST_CHAT_CONVERSATION_STATES_H
#define HOST_CHAT_CONVERSATION_STATES_H

#include "chat/conversation/state_calls.h"
#include "chat/conversation/trace.h"
#include "hook/seam.h"
#include "store/erasure.h"

/* One for each conversation. Start from {0}. */
typedef struct state_cache {
    struct plugin_state *states;
    state_call *calls; /* of all unfinished work */
    seam_queue queue;

    /* How often intake and delivery have changed a state, and the last message for which they did.
     */
    int64_t other_changes;
    int64_t other_seq;
} state_cache;

/* One run's use of the states. */
typedef struct state_changes {
    conversation *conversation; /* NULL once its changes are dropped */
    work_id work;
    int64_t seq;         /* of intake's message; 0 in the other lanes */
    state_call *current; /* the latest call */

    /* A list of {platform, sender_id}: those who have been erased while the work went on, and are
     * taken out of any state that it returns. Or NULL. */
    ndfc_value *erased;

    trace *trace;          /* in which overlaps are noted, or NULL */
    int64_t other_changes; /* the cache's count, as of the last overlap */
} state_changes;

/* Makes the scope's calls carry state. */
void states_begin(state_changes *changes, conversation *conversation, work_id work,
                  seam_scope *scope);

/* For a turn that is taken up again. Intake may have changed states for messages up to `seq` with
 * no overlap being noted, so this assumes that it did. */
void states_assume_overlap(state_changes *changes, int64_t seq);

void states_note_erasure(state_changes *changes, const erasure *erasure);

/* For a replay. states_changed lists the states that the work has changed, or gives NULL.
 * states_repeat stores such a list again. */
ndfc_value *states_changed(const state_changes *changes);
void states_repeat(conversation *conversation, const ndfc_value *changed);

/* Stores the changes. Call it in the callback that stores the work itself. */
void states_save(state_changes *changes);

/* Undoes what is not stored, so that the work can be done again. */
void states_drop(state_changes *changes);

/* Call it when the conversation has no unfinished work. It drops the calls of any that was never
 * taken up again, such as a message that was recalled. */
void states_end_all(conversation *conversation);

/* Drops the calls of work that will not be taken up again. */
void states_end_work(conversation *conversation, work_id work);

/* The names of the plugins that have, or are about to return, a state. */
ndfc_value *states_plugins(const conversation *conversation);

/* Empties the states that match, and every copy of them. NULL matches any. */
void states_forget(conversation *conversation, const char *plugin, const char *sender);

void state_cache_restore(state_cache *cache, const ndfc_value *early_calls);

/* If the cache has more than `most` states, this frees all that have no unsaved change. */
void state_cache_trim(state_cache *cache, size_t most);
size_t state_cache_bytes(const state_cache *cache); /* roughly */
void state_cache_clear(state_cache *cache);

#endif
