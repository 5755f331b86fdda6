/* All that one search looks through, and where it holds the query's keywords. */
#ifndef HOST_SEARCH_CORPUS_H
#define HOST_SEARCH_CORPUS_H

#include "search/block.h"
#include "search/query.h"

/* A message, or a part of a document. */
typedef struct corpus_item {
    int64_t key; /* its seq, or its id */
    uint32_t time;
    uint16_t length;      /* in terms */
    uint8_t flags;        /* those of its block_entry */
    bool is_first;        /* of its conversation or shelf */
    uint8_t name_keyword; /* the first that its sender's name holds, counted from 1; or 0 */
    bool is_near;         /* its meaning is enough to find it, with no keyword */
    bool is_named;        /* the query names its sender; ranking.h sets this and the next */
    bool is_dated;        /* it was said around a date in the query */
    float meaning; /* what its meaning adds to its score, where 1 is the best score by words */
    float score;   /* ranking.h sets it; 0 is no result */
} corpus_item;

typedef struct corpus_match {
    uint32_t item;
    uint16_t keyword;
    uint16_t count;
} corpus_match;

typedef struct keyword_table keyword_table;

typedef struct corpus {
    const search_query *query;

    /* One conversation or shelf after another, each in the order of its keys. */
    corpus_item *items;
    size_t count;

    corpus_match *matches; /* in the order of their items */
    size_t match_count;

    /* For each keyword, how many items have it in their sender's name. */
    size_t spoken[QUERY_MOST_KEYWORDS];

    /* For each keyword, how many items have it in their text. ranking.h counts them. */
    size_t holders[QUERY_MOST_KEYWORDS];

    /* The rest is for corpus.c. */
    size_t capacity;
    size_t match_capacity;
    keyword_table *table;
} corpus;

/* `query` must outlive it. */
corpus *corpus_new(const search_query *query);
void corpus_free(corpus *corpus);

corpus_item *corpus_add(corpus *corpus, const block_entry *entry);

#endif
