/* Stored values that belong to no one conversation: blobs, saved values and counters. */
#ifndef HOST_STORE_VALUES_H
#define HOST_STORE_VALUES_H

#include "store/store.h"

/* Equal values get the same id. */
int64_t store_add_blob(store *store, const ndfc_value *value);
ndfc_value *store_blob(store *store, int64_t id); /* NULL if it is deleted or damaged */

/* Without reading it. It counts a header of up to five bytes, and is 0 for one that is deleted. */
int64_t store_blob_size(store *store, int64_t id);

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
