/* Deleting what is old, in pieces that are bounded in rows and in bytes. It also hands the
 * indexer what quiet conversations have gathered, and ends by shrinking the file. */
#ifndef HOST_STORE_SWEEP_H
#define HOST_STORE_SWEEP_H

#include "store/store.h"

/* Set the times, which are 0 to keep everything, and leave the rest at 0. */
typedef struct sweep {
    int64_t queued_before_ms; /* such replies are marked as expired */
    int64_t records_before_ms;
    int64_t blobs_before_ms;
    int64_t messages_before_ms;

    int64_t expired_replies; /* so far */
    size_t stage;
    int64_t last_key[2];
} sweep;

/* Does the next piece, and returns whether there is more. Let the loop run between pieces. */
bool store_sweep(store *store, sweep *sweep);

#endif
