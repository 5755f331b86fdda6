/* Deleting what is old, a little at a time so that the loop is never held up. */
#ifndef HOST_STORE_SWEEP_H
#define HOST_STORE_SWEEP_H

#include "store/store.h"

/* Set the times, which are 0 to keep everything, and leave the rest at 0. */
typedef struct sweep {
    int64_t records_before_ms;
    int64_t blobs_before_ms;
    int64_t messages_before_ms;
    size_t table;
    int64_t cursor;
} sweep;

/* Does the next piece, and returns whether there is more. */
bool store_sweep(store *store, sweep *sweep);

#endif
