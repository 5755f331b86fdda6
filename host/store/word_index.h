/* The word index: the terms of messages and documents, in blocks (search/block.h).
 *
 * A scope is a conversation's id, or a shelf's id with a minus sign. Each row of `word_blocks`
 * covers the keys of its scope that follow the row before it, up to its own `last`. A row without a
 * body is stale, and is work for the indexer. Triggers make a row stale when anything in it
 * changes, so no word outlasts its message. A reader splits the text itself where a row is stale or
 * damaged, and after the last row, so it sees the same whenever the indexer has run. */
#ifndef HOST_STORE_WORD_INDEX_H
#define HOST_STORE_WORD_INDEX_H

#include "search/block.h"
#include "store/store.h"

/* Reading */

typedef struct word_reader {
    store *store;
    splitter *splitter;
    bool has_index; /* A file of version 1 has none. */
    void (*take)(void *context, const ndfc_value *block);
    void *context;

    int64_t allowance;   /* about how many more bytes it may split; the rest is passed over */
    ndfc_value *damaged; /* a list, which gets the id of each damaged row */
} word_reader;

/* Hands over the blocks of all that a model may read after this key, in order. The first block may
 * begin before that key. */
void word_index_read(word_reader *reader, int64_t scope, int64_t after);

/* Writing */

/* `wake` runs when there is new work, from inside a statement, so it must not use the store. */
void word_index_on_work(store *store, void (*wake)(void *context), void *context);

/* A statement that queues a conversation's messages for the indexer, from its last row up to a
 * seq. */
#define WORD_INDEX_MARK "INSERT OR IGNORE INTO word_blocks (scope, last) VALUES (?, ?)"

/* Runs that statement for about one message in 128, and more often for long ones. The sweep queues
 * the rest. */
void word_index_note_message(store *store, int64_t conversation, int64_t seq,
                             const ndfc_value *message);

/* Marks as stale the rows that a reader has found damaged. */
void word_index_mend(store *store, const ndfc_value *damaged);

/* Does the next piece of work, and returns whether there is more. Let the loop run in between. */
bool word_index_fill(store *store);

/* How many messages and parts of documents are in stale rows. */
int64_t word_index_backlog(store *store);

#endif
