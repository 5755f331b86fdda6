/* Finds messages and parts of documents by their words and their meaning. It only reads, and
 * belongs on a worker. */
#ifndef HOST_STORE_SEARCH_H
#define HOST_STORE_SEARCH_H

#include "store/store.h"

/* For a conversation that does not exist yet. Those linked to it are still searched. */
#define SEARCH_NO_CONVERSATION INT64_MAX

typedef struct search_request {
    const char *query;
    int64_t conversation;     /* or 0 for all of them */
    const ndfc_value *linked; /* patterns for the stream ids of further ones */
    const ndfc_value *shelves;
    size_t limit;
    size_t document_limit; /* no more than `limit` */
    double min_relevance;
    int64_t now; /* in seconds, for "yesterday" */
    bool nearby;
    bool notes;

    /* A list of [first, last]. Those seqs of `conversation` are treated as if they were not there.
     */
    const ndfc_value *left_out;

    /* {vector, space: {id, references}}: the query's vector and its space (vectors.h). With NULL,
     * words alone serve. */
    const ndfc_value *meaning;
} search_request;

/* Returns what the method `search` answers, or NULL. It adds to the list `damaged` what
 * word_index_mend should be told. */
ndfc_value *store_search(store *store, const search_request *request, ndfc_value *damaged,
                         ndfc_error *error);

#endif
