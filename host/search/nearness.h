/* Finds how near the items of a corpus lie to a query by meaning. Pure.
 *
 * The signs of every item choose a short list, and only its vectors are read. A model's cosines
 * mean nothing by themselves, so each is measured against those of the other items and of the
 * references (references.h). */
#ifndef HOST_SEARCH_NEARNESS_H
#define HOST_SEARCH_NEARNESS_H

#include "search/corpus.h"

typedef struct nearness nearness;

/* All three must outlive it. `query` is a vector, and `references` a list of them. */
nearness *nearness_new(corpus *corpus, const ndfc_value *query, const ndfc_value *references);
void nearness_free(nearness *nearness);

/* Gives it the signs of this key. They are dropped unless the corpus has the key among its items
 * from `first` on, which must be in order. */
void nearness_offer(nearness *nearness, size_t first, int64_t key, const uint8_t *signs,
                    size_t size);

/* Gives an item's vector, or NULL if it has none. */
typedef ndfc_value *vector_reader(void *context, int64_t key);

/* Sets the items' `meaning` and `is_near`. */
void nearness_measure(nearness *nearness, vector_reader *read, void *context);

#endif
