/* Finding the pieces of a prompt that a provider refuses, so that the rest can be answered.
 *
 * The suspects stand newest first. A try keeps the first few and leaves out the others. Where one
 * more turns an accepted try into a refused one, that piece is at fault; it leaves the list, and
 * the search goes on until a try with all that are left is accepted. That answer is the turn's. */
#ifndef HOST_CHAT_TURN_REFUSAL_H
#define HOST_CHAT_TURN_REFUSAL_H

#include "chat/conversation/run.h"

typedef struct refusal_search {
    ndfc_value *suspects; /* NULL while there is no search */
    ndfc_value *refused;  /* the pieces that are at fault */
    ndfc_value *untried;  /* those that the tries did not last for */
    size_t good;          /* the most suspects that were accepted together */
    size_t bad;           /* the fewest that were refused, or 0 if that is yet to be tried */
    size_t trying;
    int tries;
    bool tries_next_one; /* a refused piece is most often the newest, or next to another */
    bool has_accepted;
} refusal_search;

/* Begins a search in these messages, if that is how their request has failed. */
bool refusal_begin(run *run, const model_answer *answer, const ndfc_value *messages);

/* The hashes of what the next try leaves out. */
ndfc_value *refusal_next_try(run *run);
bool refusal_tries_all(const run *run);

/* Takes the answer to a try. True if the search is over, and that answer is the turn's. */
bool refusal_take(run *run, const model_answer *answer);

void refusal_clear(refusal_search *search);

#endif
