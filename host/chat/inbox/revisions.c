#include "chat/inbox/revisions.h"

#include "chat/conversation/run.h"
#include "store/revisions.h"

enum {
    /* No more turns in a row are undone, or someone who kept editing could silence the bot. */
    MAX_UNDONE_TURNS = 2,
    QUOTING_LOOKBACK = 1000, /* the latest messages, among which quotes are taken out */
};

/* A change is a map with `text`, or with one of these. The keys are stored. */
static const char recalled_key[] = "recalled";
static const char unquoted_key[] = "unquoted";

static void apply(ndfc_value **message, const ndfc_value *change)
{
    ndfc_replace_take(message, ndfc_copy(*message));
    if (ndfc_get(change, FIELD_TEXT))
        ndfc_set(*message, FIELD_TEXT, ndfc_get(change, FIELD_TEXT));
    if (ndfc_get_bool(change, unquoted_key))
        ndfc_unset(*message, FIELD_QUOTED);
}

/* Whether the turn should begin again, if it has yet to ask the model. */
static bool outdates(const run *turn, const message_row *row, const ndfc_value *change)
{
    const ndfc_value *unreads = turn->subject.unreads;
    if (!ndfc_get(change, FIELD_TEXT) && ndfc_find(unreads, FIELD_ID, message_id(row->message)))
        return true;
    return unreads && row->seq <= turn->trace.horizon &&
           turn->conversation->undone_turns < MAX_UNDONE_TURNS;
}

static void note(conversation *conversation, const message_row *row, const ndfc_value *change)
{
    run *turn = conversation->runs[LANE_TURN];
    bool is_too_late = conversation->parked_turn || (turn && turn->subject.unreads);
    store_add_revision(conversation->chat->store, conversation->id, row->seq,
                       conversation->session.turns + 1 + is_too_late, change);
    conversation->is_corrected = false;
    if (turn && outdates(turn, row, change))
        turn->subject.is_outdated = true;
}

/* A message that no plugin has seen yet counts as posted that way. */
static void change_message(conversation *conversation, const message_row *row,
                           const ndfc_value *change)
{
    store *store = conversation->chat->store;
    const run *intake = conversation->runs[LANE_INTAKE];
    bool is_being_shown = intake && !intake->job.id && intake->states.seq == row->seq;
    ndfc_value *message = ndfc_share(row->message);
    apply(&message, change);
    if (row->state == MESSAGE_NEW && !is_being_shown) {
        store_replace_posted(store, row->seq, message);
    } else if (row->state != MESSAGE_RECALLED && !ndfc_equal(message, row->message)) {
        store_edit_message(store, row->seq, message);
        ndfc_value *noted = ndfc_copy(change);
        ndfc_set_take(noted, REVISION_WAS_KEY, ndfc_text(message_text(row->message)));
        note(conversation, row, noted);
        ndfc_free(noted);
    }
    ndfc_free(message);
}

void revisions_edit(conversation *conversation, int64_t seq, const char *text)
{
    ndfc_value *change = NDFC_MAP({FIELD_TEXT, ndfc_text(text)});
    revisions_repeat(conversation, seq, change);
    ndfc_free(change);
}

static void remove_quotes(conversation *conversation, const message_row *row)
{
    const char *id = message_id(row->message);
    ndfc_value *change = NDFC_MAP({unquoted_key, ndfc_bool(true)});
    message_rows rows = store_later_holding(conversation->chat->store, conversation->id, row->seq,
                                            id, QUOTING_LOOKBACK);
    for (const message_row *later = rows.items; later != rows.items + rows.count; later++)
        if (ndfc_is(later->message, FIELD_REPLY_TO, id) &&
            message_reply_to_bot(later->message) == message_from_bot(row->message))
            change_message(conversation, later, change);
    message_rows_clear(&rows);
    ndfc_free(change);
}

void revisions_recall(conversation *conversation, const message_row *row)
{
    if (row->state == MESSAGE_RECALLED)
        return;
    ndfc_value *change = NDFC_MAP({recalled_key, ndfc_bool(true)});
    store_recall_message(conversation->chat->store, row->seq);
    note(conversation, row, change);
    ndfc_free(change);
    remove_quotes(conversation, row);
    if (row->state == MESSAGE_NEW)
        conversation->new_messages -= conversation->new_messages > 0;
    arrivals_remove(&conversation->arrivals, row->seq, row->seq);
    if (row->state == MESSAGE_NEW || row->state == MESSAGE_UNREAD)
        trace_silence(conversation, row->message, OUTCOME_RECALLED,
                      "The message was recalled before it was answered.");
}

void revisions_withhold(conversation *conversation, const message_row *row)
{
    store_withhold_message(conversation->chat->store, row->seq);
    remove_quotes(conversation, row);
}

void revisions_catch_up(const chat *chat, int64_t seq, ndfc_value **message)
{
    ndfc_value *changes = store_changes_to(chat->store, seq);
    for (size_t i = 0; i < ndfc_count(changes); i++)
        apply(message, ndfc_at(changes, i));
    ndfc_free(changes);
}

void revisions_repeat(conversation *conversation, int64_t seq, const ndfc_value *change)
{
    message_row row = store_message_at(conversation->chat->store, seq);
    if (row.seq && ndfc_get_bool(change, recalled_key))
        revisions_recall(conversation, &row);
    else if (row.seq)
        change_message(conversation, &row, change);
    message_row_clear(&row);
}
