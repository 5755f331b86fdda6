/* Taking one person out of the store, in pieces that are bounded in rows. erasure_parts.c lists
 * what is done to each table.
 *
 * An erasure is a row of `erasures` until it is finished, and only the oldest is worked on. What it
 * has found so far is in `erasing`. Every piece may be done again, so after a crash it starts over.
 */
#ifndef HOST_STORE_ERASURE_H
#define HOST_STORE_ERASURE_H

#include "store/store.h"

typedef enum erasure_phase {
    ERASURE_SEARCH,       /* finds the conversations that hold anything of the person */
    ERASURE_CONVERSATION, /* clears one of them, in which no run may begin meanwhile */
    ERASURE_REST,         /* clears what no run reads, and the files that nobody else needs */
} erasure_phase;

/* Clears what lies outside the database. Either function may be NULL. */
typedef struct erasure_files {
    void (*deleting)(void *context, int64_t ref); /* just before this stored file goes */
    void (*erased)(void *context);                /* at the end */
    void *context;
} erasure_files;

typedef struct erasure {
    store *store;
    erasure_files files;
    int64_t id;
    char *platform;
    ndfc_value *sender;
    ndfc_value *set_aside; /* the real sender, while the readers are cleared; or NULL */
    ndfc_value *removed;   /* how many things of each kind, so far */
    int64_t search_seq;    /* the last message when the search began */
    bool has_gaps;         /* retention has deleted messages, so when they first came is unknown */

    /* The conversation in hand */
    int64_t conversation;
    int64_t since_ms;  /* when the person first appears in it */
    int64_t first_seq; /* no earlier message concerns them */
    int64_t last_seq;  /* what they post after this one is new, and stays */
    bool is_whole;     /* it is their private chat, which goes altogether */
    int64_t kept_job;  /* The job of a command under way, which must not be deleted. */

    erasure_phase phase;
    size_t part;
    int64_t last_key;
} erasure;

/* Returns the id of the new erasure, or of the one that already waits for this person. */
int64_t store_add_erasure(store *store, const char *platform, const char *sender);

/* Whether an erasure of this sender, on the platform of `stream`, waits or is under way. */
bool store_is_being_erased(store *store, const char *stream, const char *sender);

/* Notes that a search has brought something of one conversation into another, the reader. An
 * erasure in the first then clears the reader's context, and its traces from now on. */
void store_note_reader(store *store, const char *source, const char *reader);

/* The oldest erasure, in its first phase; or NULL. */
erasure *erasure_open(store *store, erasure_files files);
void erasure_free(erasure *erasure);

/* Does the next piece, and returns whether the phase has more. Let the loop run between pieces. */
bool erasure_advance(erasure *erasure);

/* Takes up the next conversation and returns its stream id. With NULL the last phase begins. */
char *erasure_next_conversation(erasure *erasure);

/* Notes the files and briefs that this value refers to. They go unless they are still needed. */
void erasure_note_files(erasure *erasure, const ndfc_value *value);

/* Deletes the erasure's row, after its last phase. */
void erasure_finish(erasure *erasure);

/* Counts {messages, answers, quotes, conversations, states, jobs, notes} and changes nothing. It
 * reads the whole store in one call, so it is not for the loop. */
ndfc_value *erasure_preview(store *store, const char *platform, const char *sender);

#endif
