/* Stored values that belong to no one conversation: blobs, saved values and counters. */
#ifndef HOST_STORE_VALUES_H
#define HOST_STORE_VALUES_H

#include <ndfc/media.h>

#include "store/store.h"

uint64_t store_hash(const ndfc_value *value); /* of its bytes as they are stored */

/* Takes a blob off the list of those that an erasure may delete. */
#define STORE_KEEP_BLOB "DELETE FROM erasing WHERE kind = 'blob' AND item = ?"

/* Equal values get the same id. */
int64_t store_add_blob(store *store, const ndfc_value *value);
ndfc_value *store_blob(store *store, int64_t id); /* NULL if it is deleted or damaged */

/* The size and the first bytes of a file. The size is 0 if there is none. */
typedef struct file_head {
    size_t size;
    unsigned char bytes[NDFC_MEDIA_HEAD_SIZE]; /* padded with zeros */
} file_head;

/* Reads no more of the blob than that. */
file_head store_file_head(store *store, int64_t ref);

ndfc_value *store_load(store *store, const char *key);
void store_save(store *store, const char *key, const ndfc_value *value); /* nil deletes */

/* Deletes expired hits, a bounded number in each transaction. Until it has returned true, the
 * counters are too high: call it again after store_yield. */
bool store_expire_hits(store *store);

int64_t store_counter(store *store, const char *key); /* the sum of its hits */
void store_shift_hits(store *store, int64_t milliseconds);
bool store_has_hit(store *store, const char *key, const char *once);
void store_add_hit(store *store, const char *key, int64_t amount, int64_t window_ms,
                   const char *once);

#endif
