/* Blobs that work in hand needs. The sweep deletes none that is held, however old it is.
 *
 * The holds of a job or a reply end when its row is deleted. A turn has no row of its own, so it
 * goes by its conversation's id and must let go itself. */
#ifndef HOST_STORE_HOLDS_H
#define HOST_STORE_HOLDS_H

#include <ndfc/media.h>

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

/* The size and the first bytes of a file. The size is 0 if there is none. */
typedef struct file_head {
    size_t size;
    unsigned char bytes[NDFC_MEDIA_HEAD_SIZE]; /* padded with zeros */
} file_head;

/* Reads no more of the blob than that. */
file_head store_file_head(store *store, int64_t ref);

#endif
