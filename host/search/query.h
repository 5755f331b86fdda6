/* What a search looks for. A query is only text, so nothing in it can be a mistake. */
#ifndef HOST_SEARCH_QUERY_H
#define HOST_SEARCH_QUERY_H

#include "search/dates.h"

enum {
    QUERY_MOST_SIZE = 64 * 1024,
    QUERY_MOST_KEYWORDS = 128, /* later ones are left out */
};

/* A word, a character, or two characters side by side. */
typedef struct keyword {
    term first; /* of a pair, or 0 */
    term last;
    float weight;
    bool is_weak;     /* one character out of several, which seldom means what they do together */
    bool is_everyday; /* it turns up in talk of any subject */
    bool is_opening;  /* the query starts with it */
} keyword;

typedef struct search_query {
    keyword keywords[QUERY_MOST_KEYWORDS];
    size_t count;
    bool is_sentence; /* it has a run of characters that is more than one word */
    dates dates;
} search_query;

/* Stop words are left out, unless there is nothing else. `now` is in seconds. */
void query_parse(search_query *query, splitter *splitter, const char *text, int64_t now);

#endif
