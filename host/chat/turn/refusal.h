/* Finding the pieces of a prompt that a provider refuses, so that the rest can be answered.
 *
 * The suspects stand newest first. A try keeps the first few and leaves out the others. Where one
 * more turns an accepted try into a refused one, that piece is withheld, and the search goes on
 * until a try with all the rest is accepted. That answer is the turn's. The search is stored with
 * the turn, so a retry goes on with it. */
#ifndef HOST_CHAT_TURN_REFUSAL_H
#define HOST_CHAT_TURN_REFUSAL_H

#include "chat/conversation/run.h"

typedef struct refusal_search {
    ndfc_value *suspects; /* NULL while there is no search */
    int64_t accepted;     /* the most suspects that were accepted together, or -1 before any try */
    int64_t refused;      /* the fewest that were refused; more than there are, if not known */
    int64_t trying;
    int64_t tries;
    bool tries_all; /* The next try keeps all the suspects, since a piece was just withheld. */

    /* Then a try adds only one, since a refused piece is most often the newest, or next to
     * another. */
    bool tries_one;

    bool is_filter;  /* the provider has said that it refuses content */
    bool has_system; /* the lines of the system prompt are suspects too */
} refusal_search;

extern const packed_field refusal_fields[];

/* The turn's messages, without what the provider has refused before. What they no longer hold is
 * forgotten. */
ndfc_value *refusal_sendable_messages(run *run);

/* Takes what was recalled out of a question that is refused, and returns whether there was any.
 * Other turns recall other lines, so to search among them would cost many tries each time. */
bool refusal_drops_recalled(run *run, const model_answer *answer);

/* refusal_take takes the answer to the turn's request, and may begin a search. refusal_take_try
 * takes the answer to a try. Both return true if the turn is to go on with that answer, even if it
 * is a failure. */
bool refusal_take(run *run, const model_answer *answer);
bool refusal_take_try(run *run, const model_answer *answer);

/* The hashes of the suspects that the next try leaves out. */
ndfc_value *refusal_next_try(run *run);

#endif
