#include "chat/turn/refusal.h"

#include <stdlib.h>

#include "chat/prompt/lines.h"
#include "chat/prompt/pieces.h"
#include "chat/turn/phases.h"
#include "store/messages.h"

enum {
    MAX_TRIES = 24,
    MAX_MESSAGES = 1000, /* the latest, among which a refused line is looked for */
};

void refusal_clear(refusal_search *search)
{
    ndfc_free(search->suspects);
    ndfc_free(search->refused);
    ndfc_free(search->untried);
    *search = (refusal_search){0};
}

static ndfc_value *pictures_take(ndfc_value *pieces)
{
    ndfc_value *pictures = ndfc_list();
    for (size_t i = 0; i < ndfc_count(pieces); i++)
        if (ndfc_get_bool(ndfc_at(pieces, i), "is_picture"))
            ndfc_push(pictures, ndfc_at(pieces, i));
    ndfc_free(pieces);
    return pictures;
}

/* Moves the suspects from `first` up to but not including `end` to another list. */
static void move_suspects(refusal_search *search, size_t first, size_t end, ndfc_value *list)
{
    ndfc_value *rest = ndfc_list();
    for (size_t i = 0; i < ndfc_count(search->suspects); i++)
        ndfc_push(i >= first && i < end ? list : rest, ndfc_at(search->suspects, i));
    ndfc_replace_take(&search->suspects, rest);
    search->bad = 0;
}

static void narrow_down(refusal_search *search)
{
    if (search->bad != search->good + 1)
        return;
    move_suspects(search, search->good, search->bad, search->refused);
    search->tries_next_one = true;
}

/* A request that is called bad in words that we do not know is more likely to have a wrong setting
 * than a refused line. Its lines are searched only once a second turn has met the same. */
bool refusal_begin(run *run, const model_answer *answer, const ndfc_value *messages)
{
    session *session = &run->conversation->session;
    if (!answer->refusal)
        return false;
    bool is_repeated = session->bad_question && session->bad_question != run->question->passage;
    bool suspects_words = answer->refusal == MODEL_REFUSAL_CONTENT || is_repeated;
    session->bad_question = run->question->passage;
    ndfc_value *suspects =
        suspects_words ? pieces_of(messages) : pictures_take(pieces_of(messages));
    size_t count = ndfc_count(suspects);
    if (!count) {
        ndfc_free(suspects);
        return false;
    }
    /* A filter may have refused what the model wrote, by chance. So the words are not blamed until
     * the whole has been refused a second time. */
    refusal_search *search = &run->turn->search;
    *search = (refusal_search){suspects, ndfc_list(), ndfc_list(), .bad = count + suspects_words,
                               .tries_next_one = true};
    narrow_down(search);
    return true;
}

static void add_hashes(ndfc_value *hashes, const ndfc_value *pieces, size_t first)
{
    for (size_t i = first; i < ndfc_count(pieces); i++)
        ndfc_push(hashes, ndfc_get(ndfc_at(pieces, i), "hash"));
}

static size_t choose_count(refusal_search *search)
{
    if (search->tries == MAX_TRIES)
        move_suspects(search, search->good, SIZE_MAX, search->untried);
    if (!search->bad)
        return ndfc_count(search->suspects);
    if (!search->has_accepted && ndfc_count(search->refused))
        return 0; /* The fault may lie in none of them. */
    size_t count = search->tries_next_one ? search->good + 1 : (search->good + search->bad) / 2;
    search->tries_next_one = false;
    return count;
}

ndfc_value *refusal_next_try(run *run)
{
    refusal_search *search = &run->turn->search;
    search->tries++;
    search->trying = choose_count(search);
    ndfc_value *hashes = ndfc_list();
    add_hashes(hashes, search->suspects, search->trying);
    add_hashes(hashes, search->refused, 0);
    add_hashes(hashes, search->untried, 0);
    return hashes;
}

bool refusal_tries_all(const run *run)
{
    return run->turn->search.trying == ndfc_count(run->turn->search.suspects);
}

/* What comes of it */

/* Later sessions and plugins then get no such message among the history. */
static void withhold_messages(const run *run, const ndfc_value *pieces)
{
    store *store = run->chat->store;
    message_rows rows =
        store_history(store, run->conversation->id, 0, run->trace.horizon, MAX_MESSAGES);
    for (size_t i = 0; i < rows.count; i++) {
        char *line = line_of(run->chat, rows.items[i].message, 1, run->trace.began_ms);
        int64_t hash = piece_hash(line);
        for (size_t j = 0; j < ndfc_count(pieces); j++)
            if (ndfc_get_int(ndfc_at(pieces, j), "hash") == hash)
                store_withhold_message(store, rows.items[i].seq);
        free(line);
    }
    message_rows_clear(&rows);
}

static void keep_findings(run *run)
{
    const refusal_search *search = &run->turn->search;
    session *session = &run->conversation->session;
    for (size_t i = 0; i < ndfc_count(search->refused); i++) {
        const ndfc_value *piece = ndfc_at(search->refused, i);
        if (ndfc_get_bool(piece, "is_picture"))
            trace_note(&run->trace, "The provider refuses a picture, so it is left out.");
        else
            trace_note(&run->trace, "The provider refuses this, so it is left out from now on: %s",
                       ndfc_get_text(piece, "start"));
    }
    if (ndfc_count(search->untried))
        trace_note(&run->trace, "After %d tries, the %zu older parts are left out untried.",
                   MAX_TRIES, ndfc_count(search->untried));
    ndfc_value *hashes = session->withheld ? ndfc_copy(session->withheld) : ndfc_list();
    add_hashes(hashes, search->refused, 0);
    add_hashes(hashes, search->untried, 0);
    ndfc_replace_take(&session->withheld, hashes);
    withhold_messages(run, search->refused);
}

bool refusal_take(run *run, const model_answer *answer)
{
    refusal_search *search = &run->turn->search;
    bool is_accepted = answer->outcome == MODEL_ANSWERED;
    bool is_refused = answer->outcome == MODEL_FAILED && answer->refusal;
    bool goes_on =
        is_accepted ? !refusal_tries_all(run) : is_refused && search->trying > search->good;
    search->has_accepted |= is_accepted;
    if (goes_on) {
        *(is_accepted ? &search->good : &search->bad) = search->trying;
        narrow_down(search);
        return false;
    }
    if (search->has_accepted)
        keep_findings(run);
    else if (is_refused)
        trace_note(&run->trace, "The provider refuses the request without those parts too. Look "
                                "at the system prompt, the tools and the model's settings.");
    refusal_clear(search);
    return true;
}
