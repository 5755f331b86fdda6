#include "chat/turn/collection.h"

#include "base/dice.h"
#include "chat/conversation/notification.h"
#include "chat/turn/phases.h"
#include "chat/turn/recognition.h"
#include "store/records.h"

static const char recalled_reason[] = "The message was recalled before it was answered.";

static bool has_arrived(const run *run, const message_row *row)
{
    return row->seq > run->conversation->session.seen_seq;
}

static void read_rows_after(run *run, int64_t seq)
{
    collection *collection = &run->turn->collection;
    message_rows_clear(&collection->rows);
    collection->rows =
        store_unread(run->chat->store, run->conversation->id, seq, collection->seen_seq);
}

static void read_all_rows(run *run)
{
    run->turn->collection.view = (store_view){0};
    run->turn->collection.lacks_earlier = false;
    read_rows_after(run, 0);
}

/* If nothing has arrived, the view's last message is read again, for the turn to be about. */
static void read_rows(run *run)
{
    collection *collection = &run->turn->collection;
    store_view view = store_last_view(run->chat->store, run->conversation->id);
    bool holds = view.id && view.unread_seq == run->conversation->session.seen_seq &&
                 view.history_limit == run->chat->config->context.history_messages;
    if (holds)
        read_rows_after(run, view.unread_seq - (view.unread_seq == collection->seen_seq));
    collection->view = view;
    collection->lacks_earlier = true;
    if (!holds || !collection->rows.count)
        read_all_rows(run);
}

/* A plugin that limits spending must have heard of the last call before it allows the next. */
static void await_counting(run *run, seam *seam)
{
    (void)seam;
    notification_await(run, EVENT_ON_MODEL_USAGE);
}

static bool has_item(const run *run)
{
    return recognition_row(run) && run->conversation->settings.enabled;
}

static const step item_steps[] = {
    {"put it into words", .inner = recognition_steps},
    {"let plugins count that", .act = await_counting},
    {0},
};

static void collect_arrivals(run *run, seam *seam)
{
    (void)seam;
    conversation *conversation = run->conversation;
    int64_t last_seq = arrivals_collect(&conversation->arrivals,
                                        run->chat->config->context.max_unread, &run->trace);
    run->scope.began_us = run->trace.began_us;
    run->turn->collection.seen_seq = last_seq ? last_seq : conversation->session.seen_seq;
    run->turn->collection.recheck_ms = conversation->session.recheck_ms;
    read_rows(run);
    recognition_find(run);
}

static void add_to_subject(subject *subject, const message_row *row)
{
    if (subject->seq && !subject->earlier_seqs)
        subject->earlier_seqs = ndfc_list();
    if (subject->seq)
        ndfc_push_take(subject->earlier_seqs, ndfc_int(subject->seq));
    ndfc_push(subject->unreads, row->message);
    subject->seq = row->seq;
}

static void add_to_view(store_view *view, int64_t seq, const ndfc_value *message)
{
    uint64_t sender = dice_mix_text(0, message_sender_id(message));
    if (sender != view->sender)
        view->other_seq = view->unread_seq;
    view->sender = sender;
    view->unread_count += seq > view->unread_seq;
    view->unread_seq = seq;
    if (message_mentions_bot(message) || message_reply_to_bot(message))
        view->mention_seq = seq;
}

/* Moves the oldest unread messages into history until [context] max_unread are left. The gate has
 * refused them, or a cooldown has held them. Returns the seq of the last one moved, or 0. */
static int64_t flush_excess(run *run)
{
    collection *collection = &run->turn->collection;
    store_view *view = &collection->view;
    int64_t seq = 0;
    for (; view->unread_count > run->chat->config->context.max_unread; view->unread_count--) {
        seq = store_flush_oldest(run->chat->store, run->conversation->id);
        if (seq < view->history_seq)
            collection->follows = 0; /* It has not gone to the end of the history. */
        else
            view->history_seq = seq;
        if (seq == view->mention_seq)
            view->mention_seq = 0;
        if (seq == view->other_seq)
            view->other_seq = 0;
    }
    return seq;
}

/* Keeps a group's view for the next turn. It is forgotten again if there is history beyond the
 * horizon, because this turn does not show that and a following view could not add it. */
static void keep_view(run *run)
{
    store *store = run->chat->store;
    store_view *view = &run->turn->collection.view;
    if (run->conversation->type != CHAT_TYPE_GROUP || !view->unread_count)
        return;
    if (!view->id)
        view->history_seq = store_last_history_seq(store, run->conversation->id);
    view->conversation = run->conversation->id;
    view->history_limit = run->chat->config->context.history_messages;
    store_keep_view(store, view);
    if (view->history_seq > run->trace.horizon)
        store_forget_view(store, view->conversation);
}

static void choose_unreads(run *run)
{
    collection *collection = &run->turn->collection;
    conversation *conversation = run->conversation;
    subject *subject = &run->subject;
    /* After a cooldown, the gate is asked about all that it has held. */
    if (collection->view.unread_seq <= conversation->session.asked_seq)
        collection->follows = collection->view.id;
    else if (conversation->session.cooldown_ms <= run->trace.began_ms)
        read_all_rows(run);
    for (size_t i = 0; i < collection->rows.count; i++)
        add_to_view(&collection->view, collection->rows.items[i].seq,
                    collection->rows.items[i].message);
    int64_t flushed_seq = flush_excess(run);
    keep_view(run);
    for (size_t i = 0; i < collection->rows.count; i++) {
        const message_row *row = &collection->rows.items[i];
        if (row->seq > flushed_seq)
            add_to_subject(subject, row);
        if (ndfc_count(subject->unreads) == 1)
            subject->first_seq = row->seq;
        collection->fresh += row->seq > conversation->session.asked_seq;
        collection->is_addressed |=
            row->seq > conversation->session.asked_seq && question_is_for_bot(run, row->message);
    }
    conversation->has_unasked = subject->seq > conversation->session.asked_seq;
    collection->asked_seq =
        conversation->has_unasked ? subject->seq : conversation->session.asked_seq;
}

static message_row named_row(const run *run, size_t index)
{
    const job *job = &run->job;
    if (job->message_id)
        return store_message(run->chat->store, run->conversation->id, job->message_id);
    return store_message_at(run->chat->store, ndfc_as_int(ndfc_at(job->seqs, index)));
}

/* A message that was recalled is left out, unless there is no other. */
static void choose_named_messages(run *run)
{
    subject *subject = &run->subject;
    size_t count = run->job.message_id ? 1 : ndfc_count(run->job.seqs);
    subject->is_named = true;
    run->turn->collection.lacks_earlier = false;
    for (size_t i = 0; i < count; i++) {
        message_row row = named_row(run, i);
        bool is_recalled = row.state == MESSAGE_RECALLED;
        bool is_only_one = !subject->seq && i + 1 == count;
        if (row.seq && (!is_recalled || is_only_one))
            add_to_subject(subject, &row);
        else if (is_recalled && store_is_unanswered(run->chat->store, row.seq))
            store_set_record(run->chat->store, row.seq, RECORD_STATUS_FAIL, 0, recalled_reason);
        if (is_recalled && is_only_one)
            trace_decide(&run->trace, OUTCOME_RECALLED, "%s", recalled_reason);
        message_row_clear(&row);
    }
}

static void choose_messages(run *run, seam *seam)
{
    (void)seam;
    collection *collection = &run->turn->collection;
    if (collection->has_waited)
        read_rows(run);
    collection->arrived = ndfc_list();
    for (size_t i = 0; i < collection->rows.count; i++) {
        const message_row *row = &collection->rows.items[i];
        if (!has_arrived(run, row))
            continue;
        ndfc_push(collection->arrived, row->message);
        run->conversation->has_unasked = true;
        cooldown_try_waking(run, row->message);
    }
    run->subject.unreads = ndfc_list();
    if (run->trace.cause == CAUSE_MANUAL)
        choose_named_messages(run);
    else
        choose_unreads(run);
    message_rows_clear(&collection->rows);
    turn_set_sender(run);
}

const step collection_steps[] = {
    {"let plugins count earlier calls", .act = await_counting},
    {"collect what has arrived", .act = collect_arrivals},
    {"take each picture and attachment", has_item, .repeats = true, .inner = item_steps},
    {"choose the messages", .act = choose_messages},
    {0},
};

/* The messages already in the subject are not read again, since the turn is undone if one of them
 * has changed. */
void collection_read_earlier(run *run)
{
    collection *collection = &run->turn->collection;
    subject *subject = &run->subject;
    if (!collection->lacks_earlier || !subject->seq)
        return;
    collection->lacks_earlier = false;
    message_rows rows =
        store_unread(run->chat->store, run->conversation->id, 0, subject->first_seq - 1);
    ndfc_value *unreads = ndfc_list();
    ndfc_value *seqs = ndfc_list();
    for (size_t i = 0; i < rows.count; i++) {
        ndfc_push(unreads, rows.items[i].message);
        ndfc_push_take(seqs, ndfc_int(rows.items[i].seq));
    }
    for (size_t i = 0; i < ndfc_count(subject->unreads); i++)
        ndfc_push(unreads, ndfc_at(subject->unreads, i));
    for (size_t i = 0; i < ndfc_count(subject->earlier_seqs); i++)
        ndfc_push(seqs, ndfc_at(subject->earlier_seqs, i));
    ndfc_replace_take(&subject->unreads, unreads);
    ndfc_replace_take(&subject->earlier_seqs, seqs);
    if (rows.count)
        subject->first_seq = rows.items[0].seq;
    message_rows_clear(&rows);
}

/* These messages are not the stored ones, so their view has no id, and they are numbered from 1 in
 * place of seqs. */
void collection_replace_take(run *run, ndfc_value *messages)
{
    collection *collection = &run->turn->collection;
    ndfc_replace_take(&run->subject.unreads, messages);
    collection->lacks_earlier = false;
    collection->view = (store_view){0};
    for (size_t i = 0; i < ndfc_count(messages); i++)
        add_to_view(&collection->view, (int64_t)i + 1, ndfc_at(messages, i));
    turn_set_sender(run);
}

void collection_save(run *run)
{
    const collection *collection = &run->turn->collection;
    conversation *conversation = run->conversation;
    if (collection->flush_count)
        collection_read_earlier(run);
    const ndfc_value *unreads = run->subject.unreads;
    for (size_t i = 0; i < ndfc_count(unreads) && (int64_t)i < collection->flush_count; i++)
        store_flush_message(run->chat->store, conversation->id, message_id(ndfc_at(unreads, i)));
    conversation->session.seen_seq = collection->seen_seq;
    conversation->session.recheck_ms = collection->recheck_ms;
    arrivals_remove(&conversation->arrivals, 0, collection->seen_seq);
    if (collection->asked_seq) {
        conversation->session.asked_seq = collection->asked_seq;
        conversation->has_unasked = false;
    }
}

void collection_give_up(run *run)
{
    collection *collection = &run->turn->collection;
    const message_row *row = recognition_row(run);
    collection->flush_count = INT64_MAX;
    collection_read_earlier(run);
    if (!row)
        return;
    run->subject.unreads = NDFC_LIST(ndfc_share(row->message));
    run->subject.seq = row->seq;
    collection->lacks_earlier = false;
    run->conversation->has_unasked = true;
    collection->seen_seq = row->seq;
}

void collection_clear(collection *collection)
{
    message_rows_clear(&collection->rows);
    ndfc_replace_take(&collection->arrived, NULL);
}
