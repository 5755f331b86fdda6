/* How much of a query a result covers. A score only orders the results of one search, and the best
 * of them may be a matter of chance. This means the same in every search. It is pure. */
#ifndef HOST_SEARCH_RELEVANCE_H
#define HOST_SEARCH_RELEVANCE_H

#include "search/ranking.h"

/* From 0 to 1, for the item at `place` of a corpus that ranking_score has seen. */
float relevance_of(const corpus *corpus, ranking_options options, size_t place);

#endif
