#include "chat/turn/records.h"

#include <stdlib.h>

#include "chat/prompt/shown.h"
#include "chat/turn/phases.h"
#include "proto/items.h"
#include "proto/secret.h"
#include "store/records.h"

void records_note_failure(store *store, const subject *subject, record_status status,
                          int64_t retry_count, const char *error)
{
    char *safe = secret_redact(error);
    for (size_t i = 0; i < ndfc_count(subject->earlier_seqs); i++)
        store_set_record(store, ndfc_as_int(ndfc_at(subject->earlier_seqs, i)), status, retry_count,
                         safe);
    if (subject->seq)
        store_set_record(store, subject->seq, status, retry_count, safe);
    free(safe);
}

void records_note_refusal(const run *run)
{
    store *store = run->chat->store;
    const conversation *conversation = run->conversation;
    char *safe = secret_redact(run->trace.reason);
    for (size_t i = 0; i < ndfc_count(run->subject.unreads); i++) {
        const ndfc_value *message = ndfc_at(run->subject.unreads, i);
        if (!question_is_for_bot(run, message))
            continue;
        message_row row = store_message(store, conversation->id, message_id(message));
        if (row.seq > conversation->session.asked_seq)
            store_set_record(store, row.seq, RECORD_STATUS_FAIL, 0, safe);
        message_row_clear(&row);
    }
    free(safe);
}

/* Takes the sender's earlier messages off the unanswered list, if the prompt showed them. Their
 * records stay as they are, since those attempts did fail. */
static void note_earlier_answered(run *run)
{
    store *store = run->chat->store;
    const subject *subject = &run->subject;
    const char *sender =
        message_sender_id(subject->trigger ? subject->trigger : ndfc_last(subject->unreads));
    ndfc_value *seqs = store_unanswered_in(store, run->conversation->id);
    ndfc_value *shown = ndfc_count(seqs) ? shown_ranges(run->conversation) : NULL;
    for (size_t i = 0; i < ndfc_count(seqs); i++) {
        int64_t seq = ndfc_as_int(ndfc_at(seqs, i));
        if (seq > subject->seq || !items_cover(shown, seq))
            continue;
        message_row row = store_message_at(store, seq);
        if (row.state == MESSAGE_HISTORY && ndfc_is(row.message, FIELD_SENDER_ID, sender))
            store_dismiss(store, seq);
        message_row_clear(&row);
    }
    ndfc_free(shown);
    ndfc_free(seqs);
}

/* Of the messages that a turn reads together, only the last needs a record of its success. */
void records_note_success(run *run)
{
    store *store = run->chat->store;
    const subject *subject = &run->subject;
    int64_t retry_count = run->turn->retries.count;
    if (!subject->seq)
        return;
    for (size_t i = 0; i < ndfc_count(subject->earlier_seqs); i++) {
        int64_t seq = ndfc_as_int(ndfc_at(subject->earlier_seqs, i));
        if (store_is_unanswered(store, seq))
            store_set_record(store, seq, RECORD_STATUS_PASS, retry_count, "");
    }
    store_set_record(store, subject->seq, RECORD_STATUS_PASS, retry_count, "");

    /* A reply in a comment thread stands under one comment, and answers no other. */
    if (review_has_spoken(run->review) && !subject->is_named &&
        run->conversation->type != CHAT_TYPE_COMMENT)
        note_earlier_answered(run);
}

/* `trigger` asks for an answer to its very message, so an answer to a later one does not count. */
void records_narrow_job(run *run)
{
    store *store = run->chat->store;
    job *job = &run->job;
    if (!job->seqs || run->chat->replayer)
        return;
    ndfc_value *left = ndfc_list();
    for (size_t i = 0; i < ndfc_count(job->seqs); i++) {
        int64_t seq = ndfc_as_int(ndfc_at(job->seqs, i));
        record_status status = store_record_status(store, seq);
        if (job->message_id ? status != RECORD_STATUS_PASS : store_is_unanswered(store, seq))
            ndfc_push_take(left, ndfc_int(seq));
        else if (status == RECORD_STATUS_PENDING)
            store_set_record(store, seq, RECORD_STATUS_PASS, 0, "");
    }
    if (!ndfc_count(left))
        ndfc_assign(&job->message_id, NULL);
    ndfc_replace_take(&job->seqs, left);
}

void records_fail_job(const run *run)
{
    char *safe = secret_redact(run->trace.reason ? run->trace.reason : "");
    for (size_t i = 0; i < ndfc_count(run->job.seqs); i++) {
        int64_t seq = ndfc_as_int(ndfc_at(run->job.seqs, i));
        if (store_record_status(run->chat->store, seq) == RECORD_STATUS_PENDING)
            store_set_record(run->chat->store, seq, RECORD_STATUS_FAIL, 0, safe);
    }
    free(safe);
}
