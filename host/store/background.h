/* Queries whose cost grows with the store, kept off the loop thread.
 *
 * Each queue runs one query at a time, on a worker, through a connection of its own that cannot
 * write. A query starts only after a commit, for two reasons: it must see what was written before
 * it was asked for, and SQLite can only reuse its log after a commit that no reader overlaps.
 *
 * A store without a worker, such as ":memory:", runs the query on the loop thread at that moment.
 */
#ifndef HOST_STORE_BACKGROUND_H
#define HOST_STORE_BACKGROUND_H

#include "store/store.h"
#include "store/worker.h"

/* They are separate so that `status` and a search wait neither for a listing nor for the disk. */
typedef enum store_queue_id {
    STORE_LISTINGS,
    STORE_TOTALS,
    STORE_CHECKPOINTS,
    STORE_SEARCHES,
    STORE_QUEUE_COUNT
} store_queue_id;

typedef struct store_query {
    store_queue_id queue;

    /* Runs on the worker and returns NULL on failure. Reference counts are not atomic, so it may
     * read `params` but not share them. It must not log or use any other state of the host. */
    ndfc_value *(*read)(store *store, const ndfc_value *params, ndfc_error *error);

    /* Optional. Runs on the loop thread, and returns the answer for what `read` gave. */
    ndfc_value *(*finish)(const ndfc_value *found);
} store_query;

/* `again` tells that the store failed, which may pass. */
typedef void store_answered(void *context, const ndfc_value *answer, const char *error, bool again);

/* For a store that is a file. store_close closes the worker. */
void store_use_worker_take(store *store, store_worker *worker);

/* `answered` runs once, never from inside this call, unless store_cancel comes first. `query` must
 * outlive the store. */
store_waiter *store_read(store *store, const store_query *query, const ndfc_value *params,
                         store_answered *answered, void *context);

/* Has as much of the log copied into the file as readers allow. It is answered like a query. */
store_waiter *store_checkpoint(store *store, store_answered *answered, void *context);

/* For a bulk writer, which must pause while this is true. It has the log copied into the file on
 * the worker, before it is so long that a commit would do that on the loop thread.
 *
 * Nothing that was written after a running query began can be copied. So a writer that can wait
 * takes its turn in STORE_LISTINGS, and one that a conversation waits for in STORE_CHECKPOINTS. */
bool store_pause_for_checkpoint(store *store, store_queue_id id);

#endif
