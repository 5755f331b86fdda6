/* The context window: what the model has read and written in a session, a passage for each
 * chat-completions message. A passage is encoded once and never changes, so the start of the
 * prompt stays the same from turn to turn. Trimming only moves the window. */
#ifndef HOST_CHAT_CONTEXT_H
#define HOST_CHAT_CONTEXT_H

#include "config/config.h"
#include "store/store.h"

/* Stored by number. */
typedef enum passage_role {
    PASSAGE_USER,
    PASSAGE_ASSISTANT,
    PASSAGE_TOOL,
} passage_role;

typedef struct passage {
    int64_t number;
    passage_role role;
    int64_t tokens;
    ndfc_value *json;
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
void context_unload(context *context); /* frees the memory of one that is saved */
void context_empty(context *context);

void context_add_take(context *context, passage_role role, ndfc_value *message);
bool context_ends_with(const context *context, passage_role role);

/* Drops the oldest passages until the rest take at most `share` of the configured bounds: whole
 * exchanges first, then whole groups of a call and its results. The latest question and the latest
 * group always stay. False if nothing could go. */
bool context_trim(context *context, const config *config, double share);

/* How much of the configured bounds this takes: 1 is all. */
double context_share(const context *context, const config *config);
double context_share_of_text(const char *text, const config *config);

/* The texts, with the longest cut short so that together they take at most `share`. */
ndfc_value *context_fit_texts(const ndfc_value *texts, const config *config, double share);

#endif
