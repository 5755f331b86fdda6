/* The context: what the model has read and written in a session, a passage for each
 * chat-completions message. A passage is encoded once and never changes, so the start of the
 * prompt stays the same from turn to turn. Trimming only moves the window. */
#ifndef HOST_CHAT_CONVERSATION_CONTEXT_H
#define HOST_CHAT_CONVERSATION_CONTEXT_H

#include "base/characters.h"
#include "store/store.h"

/* These numbers are stored. */
typedef enum passage_role {
    PASSAGE_USER = 0,
    PASSAGE_ASSISTANT = 1,
    PASSAGE_TOOL = 2,
} passage_role;

typedef struct passage {
    int64_t number;
    passage_role role;
    int64_t tokens;
    ndfc_value *json;

    /* In a question, `first_seq` is the first message that it shows. If messages before that were
     * skipped, `gap_seq` is the last one that was shown before the gap. */
    int64_t first_seq;
    int64_t gap_seq;
} passage;

/* The window is the passage `head`, if any, and those from `first` up to but not including `end`.
 * A head is a question that was kept when tool rounds after it were trimmed. */
typedef struct context {
    int64_t head;
    int64_t first;
    int64_t end;
    int64_t saved_end;

    bool loaded;
    passage *passages;
    size_t count;
    size_t capacity;
    int64_t tokens;
    size_t bytes;
} context;

/* False if retention has deleted any of it; the window is then emptied. */
bool context_load(context *context, store *store, int64_t conversation);
void context_save(context *context, store *store, int64_t conversation);

/* Frees the passages in memory. Save them first, or they are lost. */
void context_unload(context *context);

void context_empty(context *context);

/* Makes a copy on which to try a change. Free it with context_unload. */
context context_copy(const context *original);

void context_add_take(context *context, passage_role role, ndfc_value *message);
bool context_ends_with(const context *context, passage_role role);

/* Puts another message in a passage's place. Traces refer to the stored passages, so those stay,
 * and the window moves on to a copy. */
void context_replace(context *context, size_t index, const ndfc_value *message);

/* Removes all that follows the last question. Here too the window moves on to a copy. */
void context_take_back_answer(context *context);

/* Takes `count` passages out of the window. `index` must be 0 or 1, and at least one must stay. */
void context_remove(context *context, size_t index, size_t count);

#endif
