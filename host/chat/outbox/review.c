#include "chat/outbox/review.h"

#include <stdlib.h>

#include <utlist.h>

#include "base/log.h"
#include "chat/outbox/addressees.h"
#include "chat/outbox/attachments.h"
#include "chat/outbox/delivery.h"
#include "chat/outbox/outbox.h"
#include "proto/secret.h"
#include "store/holds.h"

typedef struct accepted_reply {
    reply reply;
    size_t place; /* in the trace's replies */
    struct accepted_reply *next;
} accepted_reply;

const packed_field review_fields[] = {
    PACKED("sent", review, sent),           PACKED("drafted", review, drafted),
    PACKED("wordless", review, wordless),   PACKED("dropped", review, dropped),
    PACKED("rejection", review, rejection), {0},
};

void review_propose(run *run, const char *text, const char *reply_to, const char *at,
                    const ndfc_value *attachments)
{
    const subject *subject = &run->subject;
    const ndfc_value *trigger = subject->trigger ? subject->trigger : ndfc_last(subject->unreads);
    reply *reply = &run->review->reply;
    *reply = (struct reply){
        .text = secret_redact(text),
        .attachments = ndfc_count(attachments) ? ndfc_share(attachments) : NULL,
        .markdown = run->kind->lane == LANE_TURN || run->job.markdown,
        .persona = ndfc_strdup(run_persona(run)->name),
        .trigger = ndfc_share(trigger),
        .scripted = run->kind->lane != LANE_TURN,
        .aside = run->kind->lane == LANE_COMMAND,
    };
    addressees_fill(run, reply, reply_to, at);
}

bool review_is_due(const run *run)
{
    return run->review->reply.text != NULL;
}

bool review_stash(run *run, const ndfc_value *given, ndfc_value **stashed, ndfc_error *error)
{
    if (!attachments_stash(run->chat, given, stashed, error))
        return false;
    run->conversation->may_hold_blobs |= ndfc_count(*stashed) > 0;
    if (run->kind->lane == LANE_TURN)
        store_hold(run->chat->store, HOLDER_TURN, run->conversation->id, *stashed);
    else
        store_hold(run->chat->store, HOLDER_JOB, run->job.id, *stashed);
    return true;
}

/* What plugins make of it */

static ndfc_value *present_reply(run *run)
{
    return NDFC_MAP({FIELD_PERSONA, ndfc_text(run_persona(run)->id)},
                    {FIELD_TEXT, ndfc_text(run->review->reply.text)}, {FIELD_PARTS, ndfc_list()},
                    {FIELD_ATTACHMENTS, ndfc_share(run->review->reply.attachments)},
                    {FIELD_VERDICT, ndfc_text(verdict_name(VERDICT_SEND))},
                    {FIELD_REASON, ndfc_text("")});
}

static ndfc_value *parts_with_text(const ndfc_value *parts)
{
    ndfc_value *kept = ndfc_list();
    for (size_t i = 0; i < ndfc_count(parts); i++)
        if (*part_text(ndfc_at(parts, i)))
            ndfc_push_take(kept, secret_redact_value(ndfc_at(parts, i)));
    return kept;
}

/* A handler that only empties the text means to drop the reply, and may know of no attachments. */
static void take_attachments(run *run, const seam *seam, bool has_lost_text)
{
    reply *reply = &run->review->reply;
    const ndfc_value *given = ndfc_get(seam->params, FIELD_ATTACHMENTS);
    ndfc_error error;
    if (!seam_changed(seam, FIELD_ATTACHMENTS)) {
        if (has_lost_text)
            ndfc_replace_take(&reply->attachments, NULL);
    } else if (!review_stash(run, given, &reply->attachments, &error)) {
        log_warning("a reply in %s loses its attachments in review: %s", run->conversation->stream,
                    error.text);
        trace_note(&run->trace, "The attachments that review gave are left out: %s.", error.text);
        ndfc_replace_take(&reply->attachments, NULL);
    }
}

static bool has_words(const reply *reply)
{
    return *reply->text || ndfc_count(reply->parts);
}

static verdict final_verdict(const run *run, verdict given)
{
    const reply *reply = &run->review->reply;
    if (!has_words(reply) && !reply->attachments && given != VERDICT_RETRY)
        return VERDICT_DROP;
    if (given == VERDICT_SEND && !run->chat->config->reply.auto_publish)
        return VERDICT_DRAFT;
    return given;
}

static void trace_verdict(run *run, const char *reason)
{
    const review *review = run->review;
    if (!run->trace.replies)
        run->trace.replies = ndfc_list();
    ndfc_value *traced = NDFC_MAP({FIELD_TEXT, ndfc_text(review->reply.text)},
                                  {FIELD_PARTS, ndfc_share(review->reply.parts)},
                                  {FIELD_VERDICT, ndfc_text(verdict_name(review->verdict))},
                                  {FIELD_REASON, ndfc_text(reason)});
    if (review->reply.attachments)
        ndfc_set(traced, FIELD_ATTACHMENTS, review->reply.attachments);
    ndfc_push_take(run->trace.replies, traced);
}

static void accept_reply(run *run)
{
    review *review = run->review;
    review->reply.drafted = review->verdict == VERDICT_DRAFT;
    review->wordless += !has_words(&review->reply);
    review->drafted += review->reply.drafted;
    review->sent += !review->reply.drafted;
    accepted_reply *accepted = ndfc_alloc(sizeof *accepted);
    *accepted = (accepted_reply){review->reply, ndfc_count(run->trace.replies) - 1};
    LL_APPEND(review->accepted, accepted);
    review->reply = (reply){0};
}

static void note_refusal(char **slot, const seam *seam, const char *what)
{
    const char *reason = ndfc_get_text(seam->params, FIELD_REASON);
    free(*slot);
    *slot = ndfc_format("%s %s%s%s", seam->decided_by, what, *reason ? ": " : "", reason);
}

static void take_verdict(run *run, const seam *seam)
{
    review *review = run->review;
    reply *reply = &review->reply;
    bool had_words = has_words(reply);
    free(reply->text);
    reply->text = secret_redact(ndfc_get_text(seam->params, FIELD_TEXT));
    reply->parts = parts_with_text(ndfc_get(seam->params, FIELD_PARTS));
    take_attachments(run, seam, had_words && !has_words(reply));
    review->verdict = final_verdict(run, verdict_named(ndfc_get_text(seam->params, FIELD_VERDICT)));
    trace_verdict(run, ndfc_get_text(seam->params, FIELD_REASON));
    if (review->verdict == VERDICT_RETRY)
        note_refusal(&review->rejection, seam, "turned the reply down");
    else if (review->verdict == VERDICT_DROP)
        note_refusal(&review->dropped, seam, "dropped the reply");
    else
        accept_reply(run);
    reply_clear(reply);
}

const step review_steps[] = {
    {"review it", .event = EVENT_REVIEW_REPLY, present_reply, .resume = take_verdict},
    {0},
};

void review_skip(run *run)
{
    run->review->verdict = VERDICT_SEND;
    trace_verdict(run, "");
    accept_reply(run);
}

bool review_has_spoken(const review *review)
{
    return review->sent || review->drafted;
}

bool review_has_said_words(const review *review)
{
    return review->sent + review->drafted > review->wordless;
}

bool review_is_full(const run *run)
{
    return run->review->sent + run->review->drafted >= run->chat->config->reply.max_sends;
}

static void drop_accepted(review *review)
{
    while (review->accepted) {
        accepted_reply *first = review->accepted;
        review->accepted = first->next;
        reply_clear(&first->reply);
        free(first);
    }
}

static void trace_draft(trace *trace, size_t place, int64_t id)
{
    ndfc_value *replies = ndfc_list();
    for (size_t i = 0; i < ndfc_count(trace->replies); i++) {
        ndfc_value *traced = ndfc_copy(ndfc_at(trace->replies, i));
        if (i == place)
            ndfc_set_take(traced, REPLY_DRAFT_ID_KEY, ndfc_int(id));
        ndfc_push_take(replies, traced);
    }
    ndfc_replace_take(&trace->replies, replies);
}

static void save_draft(run *run, const accepted_reply *accepted)
{
    const reply *reply = &accepted->reply;
    session *session = &run->conversation->session;
    trace_draft(&run->trace, accepted->place, outbox_add_draft(run->conversation, reply));
    if (reply->scripted)
        return;
    if (!ndfc_count(reply->parts) && *reply->text)
        session_add_draft(session, reply->text, reply->trigger);
    for (size_t i = 0; i < ndfc_count(reply->parts); i++)
        session_add_draft(session, part_text(ndfc_at(reply->parts, i)), reply->trigger);
}

void review_save(run *run)
{
    for (const accepted_reply *each = run->review->accepted; each; each = each->next) {
        if (each->reply.drafted)
            save_draft(run, each);
        else
            outbox_queue(run->conversation, &each->reply);
    }
    drop_accepted(run->review);
    delivery_advance(run->conversation);
}

void review_save_drafts(run *run)
{
    if (run->review->drafted)
        review_save(run);
}

void review_finish_job(run *run)
{
    states_save(&run->states);
    review_save(run);
    job_finish(run->conversation, &run->job);
    run->over = true;
}

void review_clear(review *review)
{
    drop_accepted(review);
    reply_clear(&review->reply);
    packed_clear(review, review_fields);
}
