#include "chat/turn/refusal.h"

#include <stdlib.h>

#include "chat/inbox/revisions.h"
#include "chat/prompt/lines.h"
#include "chat/prompt/messages.h"
#include "chat/prompt/pieces.h"
#include "chat/prompt/recalled.h"
#include "chat/prompt/summary_use.h"
#include "chat/turn/phases.h"
#include "store/messages.h"

enum {
    MAX_TRIES = 24,
    MAX_MESSAGES = 1000, /* the latest, among which refused words are looked for */
};

const packed_field refusal_fields[] = {
    PACKED("suspects", refusal_search, suspects),
    PACKED("suspects_accepted", refusal_search, accepted),
    PACKED("suspects_refused", refusal_search, refused),
    PACKED("tries", refusal_search, tries),
    PACKED("tries_all", refusal_search, tries_all),
    PACKED("tries_one", refusal_search, tries_one),
    PACKED("by_filter", refusal_search, is_filter),
    PACKED("suspects_system", refusal_search, has_system),
    {0},
};

static int64_t suspect_count(const refusal_search *search)
{
    return (int64_t)ndfc_count(search->suspects);
}

/* Withholding */

ndfc_value *refusal_sendable_messages(run *run)
{
    session *session = &run->conversation->session;
    const ndfc_value *edited = run->turn->generation.payloads;
    ndfc_value *whole = edited ? ndfc_share(edited) : prompt_messages(run);
    if (!session->withheld)
        return whole;
    ndfc_value *met = ndfc_list();
    ndfc_value *messages =
        pieces_without(whole, session->withheld, chat_phrase(run->chat, "withheld"), met);
    ndfc_replace_take(&session->withheld, ndfc_count(met) ? ndfc_share(met) : NULL);
    ndfc_free(met);
    ndfc_free(whole);
    return messages;
}

static bool has_piece(const run *run, const ndfc_value *message, const ndfc_value *piece)
{
    char *line = line_of(run->conversation, message, 1, run->trace.began_ms);
    ndfc_value *prompt =
        NDFC_LIST(NDFC_MAP({"role", ndfc_text("user")}, {"content", ndfc_text_take(line)}));
    ndfc_value *pieces = pieces_of(prompt, false);
    bool found = false;
    for (size_t i = 0; i < ndfc_count(pieces); i++)
        found |= ndfc_equal(ndfc_at(pieces, i), piece);
    ndfc_free(pieces);
    ndfc_free(prompt);
    return found;
}

/* Marks the stored messages that hold this piece as withheld. Plugins then no longer get them as
 * history, and so cannot send them to the same provider. */
static void withhold_messages(const run *run, const ndfc_value *piece)
{
    store *store = run->chat->store;
    message_rows rows =
        store_history(store, run->conversation->id, 0, run->trace.horizon, MAX_MESSAGES);
    for (size_t i = 0; i < rows.count; i++)
        if (has_piece(run, rows.items[i].message, piece))
            revisions_withhold(run->conversation, &rows.items[i]);
    message_rows_clear(&rows);
}

/* Moves the suspects that follow the accepted ones, up to `end`, to the session's list. */
static void withhold(run *run, int64_t end)
{
    refusal_search *search = &run->turn->search;
    session *session = &run->conversation->session;
    ndfc_value *hashes = session->withheld ? ndfc_copy(session->withheld) : ndfc_list();
    size_t known = ndfc_count(hashes);
    ndfc_value *rest = ndfc_list();
    for (int64_t i = 0; i < suspect_count(search); i++) {
        const ndfc_value *piece = ndfc_at(search->suspects, (size_t)i);
        if (i >= search->accepted && i < end)
            ndfc_push(hashes, ndfc_get(piece, "hash"));
        else
            ndfc_push(rest, piece);
    }
    ndfc_value *added = last_items(hashes, (int64_t)(ndfc_count(hashes) - known));
    summary_note_withheld(run, added);
    ndfc_free(added);
    ndfc_replace_take(&session->withheld, hashes);
    ndfc_replace_take(&search->suspects, rest);
    search->refused = suspect_count(search) + 1;
    search->tries_all = search->tries_one = true;
}

static void blame_if_known(run *run)
{
    static const char *const kinds[] = {
        [PIECE_LINE] = "this line",
        [PIECE_WORDS] = "this message",
        [PIECE_NAME] = "this name",
        [PIECE_DESCRIPTION] = "this description of a picture",
        [PIECE_PICTURE] = "a picture",
        [PIECE_ANSWER] = "this answer of the model's, or its reasoning",
        [PIECE_RESULT] = "this result of a tool",
        [PIECE_QUOTE] = "what a message quotes, or whom it names",
    };
    refusal_search *search = &run->turn->search;
    if (search->refused != search->accepted + 1)
        return;
    const ndfc_value *piece = ndfc_at(search->suspects, (size_t)search->accepted);
    piece_kind kind = (uint64_t)ndfc_get_int(piece, "kind") % NDFC_COUNT(kinds);
    trace_note(&run->trace, "The provider refuses %s, so it is left out from now on%s%s",
               kinds[kind], kind == PIECE_PICTURE ? "." : ": ", ndfc_get_text(piece, "start"));
    if (kind == PIECE_WORDS && search->is_filter)
        withhold_messages(run, piece);
    withhold(run, search->refused);
}

/* Searching */

static bool is_refusal(const model_answer *answer)
{
    return answer->refusal || answer->cut == MODEL_CUT_FILTER;
}

static ndfc_value *sendable_pieces(run *run)
{
    ndfc_value *messages = refusal_sendable_messages(run);
    ndfc_value *pieces = pieces_of(messages, run->turn->search.has_system);
    ndfc_free(messages);
    return pieces;
}

/* A filter may have refused what the model wrote, by chance. So the first refusal does not count
 * against any words, and they are blamed only after a try with none of them was accepted. */
static void suspect_everything(run *run)
{
    refusal_search *search = &run->turn->search;
    ndfc_replace_take(&search->suspects, sendable_pieces(run));
    search->accepted = -1;
    search->refused = suspect_count(search) + 1;
    search->tries_all = false;
    search->tries_one = true;
}

static void suspect_pictures(run *run)
{
    refusal_search *search = &run->turn->search;
    ndfc_value *pieces = sendable_pieces(run);
    for (size_t i = 0; i < ndfc_count(pieces); i++) {
        if (ndfc_get_int(ndfc_at(pieces, i), "kind") != PIECE_PICTURE)
            continue;
        search->suspects = search->suspects ? search->suspects : ndfc_list();
        ndfc_push(search->suspects, ndfc_at(pieces, i));
    }
    ndfc_free(pieces);
    search->refused = suspect_count(search);
    blame_if_known(run);
}

bool refusal_drops_recalled(run *run, const model_answer *answer)
{
    bool may_be_words = answer->refusal ? answer->refusal != MODEL_REFUSAL_PICTURE
                                        : is_refusal(answer) && run->turn->retries.count;
    if (!may_be_words || !recalled_drop(run))
        return false;
    trace_note(&run->trace, "The provider refused, so it is asked without what was recalled.");
    return true;
}

/* When a provider rejects a request for a reason that we do not recognise, a wrong setting is more
 * likely than a refused line. So the text is searched only when a second turn is rejected that
 * way. */
bool refusal_take(run *run, const model_answer *answer)
{
    refusal_search *search = &run->turn->search;
    session *session = &run->conversation->session;
    if (!is_refusal(answer))
        return true;
    if (!answer->refusal && !run->turn->retries.count)
        return true; /* A filter has cut the answer off, for the first time. */
    bool is_repeated = answer->refusal == MODEL_REFUSAL_UNCLEAR && session->bad_question &&
                       session->bad_question != run->question->passage;
    session->bad_question = run->question->passage;
    *search =
        (refusal_search){.is_filter = !answer->refusal || answer->refusal == MODEL_REFUSAL_CONTENT};
    if (search->is_filter || is_repeated)
        suspect_everything(run);
    else
        suspect_pictures(run);
    return !search->suspects;
}

static int64_t choose_count(refusal_search *search)
{
    if (search->tries_all || search->tries >= MAX_TRIES)
        return suspect_count(search);
    if (search->accepted < 0)
        return 0;
    return search->tries_one ? search->accepted + 1 : (search->accepted + search->refused) / 2;
}

ndfc_value *refusal_next_try(run *run)
{
    refusal_search *search = &run->turn->search;
    int64_t untried = suspect_count(search) - search->accepted;
    if (++search->tries == MAX_TRIES && !search->has_system && search->accepted >= 0 && untried) {
        trace_note(&run->trace, "After %d tries, the %d older parts are left out untried.",
                   MAX_TRIES - 1, (int)untried);
        withhold(run, suspect_count(search));
    }
    search->trying = choose_count(search);
    ndfc_value *hashes = ndfc_list();
    for (size_t i = (size_t)search->trying; i < ndfc_count(search->suspects); i++)
        ndfc_push(hashes, ndfc_get(ndfc_at(search->suspects, i), "hash"));
    return hashes;
}

static void narrow_down(run *run, bool is_refused)
{
    refusal_search *search = &run->turn->search;
    if (search->tries_all)
        search->tries_all = false;
    else if (search->trying)
        search->tries_one = false;
    *(is_refused ? &search->refused : &search->accepted) = search->trying;
    blame_if_known(run);
}

bool refusal_take_try(run *run, const model_answer *answer)
{
    refusal_search *search = &run->turn->search;
    bool is_refused = answer->outcome != MODEL_OVERFLOW && is_refusal(answer);
    if (answer->outcome == MODEL_FAILED && !is_refused)
        return true; /* The retry makes the same try again. */
    bool is_done =
        answer->outcome == MODEL_OVERFLOW ||
        (is_refused ? search->tries >= MAX_TRIES : search->trying == suspect_count(search));
    bool is_elsewhere = is_refused && (search->trying == 0 || search->trying <= search->accepted);
    if (!is_done && !is_elsewhere) {
        narrow_down(run, is_refused);
        return false;
    }
    if (!is_done && !search->has_system && run->conversation->type == CHAT_TYPE_COMMENT) {
        search->has_system = true;
        suspect_everything(run);
        return false;
    }
    if (is_elsewhere)
        trace_note(&run->trace, "The provider refuses the request without those parts too. Look "
                                "at the system prompt, the tools and the model's settings.");
    packed_clear(search, refusal_fields);
    return true;
}
