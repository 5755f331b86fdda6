/* Sentences about nothing in particular. Models differ widely in how near they put unrelated texts,
 * and a query's distance from these tells how near that is, even in a store of three messages.
 * Their vectors are stored. A change to the first has every text embedded again. */
#ifndef HOST_SEARCH_REFERENCES_H
#define HOST_SEARCH_REFERENCES_H

enum {
    REFERENCE_COUNT = 24
};

extern const char *const reference_texts[REFERENCE_COUNT];

#endif
