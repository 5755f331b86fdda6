/* The vectors of messages and documents (search/vector.h).
 *
 * An item is a message's seq, or the id of a document's part with a minus sign. Scopes are as in
 * word_index.h. A space is the number of one model's vectors: those of any other count as missing,
 * and are replaced one by one. Triggers delete a vector when its text changes or may no longer be
 * read. Nothing else records the work that is left, which is all items that have no vector. */
#ifndef HOST_STORE_VECTORS_H
#define HOST_STORE_VECTORS_H

#include "search/nearness.h"
#include "store/store.h"

/* `touched` runs for each item that is added, changed or deleted, from inside a statement, so it
 * must not use the store. It may be NULL, and runs only while word_index_on_work has a `wake`. */
void vectors_on_touch(store *store, void (*touched)(void *context, int64_t item), void *context);

/* {id, scope, stream, after}: the next conversation after this id, with its `reset_seq` as `after`.
 * With `shelves`, the next shelf, and the `stream` of its conversation if it has one. Or NULL. */
ndfc_value *vectors_next_scope(store *store, bool shelves, int64_t id);

/* The items without a vector among the scope's next few after the key `*after`, which it moves on.
 * NULL at the end of the scope. */
ndfc_value *vectors_missing(store *store, int64_t space, int64_t scope, int64_t *after);

/* {item, scope, stream, text}, where the text is its start, up to `most_size` bytes. NULL if the
 * item has a vector or no text, or if no model may read it, or not yet. */
ndfc_value *vectors_wanted(store *store, int64_t space, int64_t item, size_t most_size);

/* `wanted` is from vectors_wanted. With no vector, it records that the model refuses the text. */
void vectors_save(store *store, int64_t space, const ndfc_value *wanted, const ndfc_value *vector,
                  const ndfc_value *signs);

/* Offers the signs of a scope, whose items are those of the corpus from `first` on. */
void vectors_offer(store *store, int64_t space, int64_t scope, size_t first, nearness *nearness);

ndfc_value *vectors_read(store *store, int64_t space, int64_t item); /* or NULL */

#endif
