/* The formula that orders a search's results. It is pure, and docs/search.md puts it in words. */
#ifndef HOST_SEARCH_RANKING_H
#define HOST_SEARCH_RANKING_H

#include "search/corpus.h"

typedef struct ranking_options {
    bool is_loose;       /* an item counts that holds only a weak keyword */
    bool has_neighbours; /* an item shares its score with those around it */
} ranking_options;

/* Sets every item's score. */
void ranking_score(corpus *corpus, ranking_options options);

/* Whether it is of the same stretch of talk as the item before it, which must exist. */
bool ranking_follows_on(const corpus_item *item);

/* Fills `best` with the places of up to `limit` items that have a score, and returns how many. The
 * highest comes first, and of equals the latest. */
size_t ranking_best(const corpus *corpus, size_t *best, size_t limit);

#endif
