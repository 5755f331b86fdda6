/* Blobs that work in hand needs. The sweep deletes none that is held, however old it is.
 *
 * The holds of a job or a reply end when its row is deleted. A turn has no row of its own, so it
 * goes by its conversation's id and must let go itself. */
#ifndef HOST_STORE_HOLDS_H
#define HOST_STORE_HOLDS_H

#include "store/store.h"

typedef enum holder {
    HOLDER_JOB,
    HOLDER_REPLY,
    HOLDER_TURN,
} holder;

void store_hold_blob(store *store, holder holder, int64_t id, int64_t blob);

/* Holds the `ref` of each item of the list. */
void store_hold(store *store, holder holder, int64_t id, const ndfc_value *attachments);
void store_release(store *store, holder holder, int64_t id);

#endif
