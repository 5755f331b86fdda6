/* `send`, `resume` and `trigger`: the methods that leave a conversation a job. */
#include <inttypes.h>

#include "chat/conversation/conversation.h"
#include "chat/conversation/job.h"
#include "chat/conversation/mute.h"
#include "chat/inbox/limits.h"
#include "chat/methods/methods.h"
#include "chat/outbox/attachments.h"
#include "chat/prompt/question.h"
#include "store/messages.h"
#include "store/records.h"
#include "store/values.h"

/* The tokens of `once` are kept as the hits of a counter. */
static const char once_counter[] = "host:send";
static const int64_t once_lasts_ms = (int64_t)30 * DAY_MS;

static char *copy_of(const ndfc_value *params, const char *key)
{
    return ndfc_strdup(optional_text(params, key));
}

static size_t size_of(const job *job)
{
    const char *const texts[] = {job->text,    job->reply_to, job->at,
                                 job->persona, job->source,   job->message_id};
    size_t size = 0;
    for (size_t i = 0; i < NDFC_COUNT(texts); i++)
        size += texts[i] ? strlen(texts[i]) : 0;
    return size;
}

/* Whether the conversation can take the job. If it cannot, this refuses the request. */
static bool may_queue(request *request, const conversation *conversation, const job *job)
{
    const config *config = request->chat->config;
    int64_t waiting = conversation->jobs[job_lane(job)];
    if (size_of(job) > (size_t)config->limits.message_bytes)
        request_refuse(request, "the text is over %" PRId64 " bytes ([limits] message_bytes)",
                       config->limits.message_bytes);
    else if (waiting >= config->limits.backlog)
        request_refuse_for_now(request, "%" PRId64 " requests are waiting ([limits] backlog)",
                               waiting);
    else if (!config->chatter.enabled && job->kind != CAUSE_SEND)
        request_refuse(request, "the bot is switched off: [plugin] enabled is false");
    else if (!conversation->settings.enabled && job->kind != CAUSE_SEND)
        request_refuse_as_off(request, conversation->stream);
    else if (job_lane(job) == LANE_TURN && mute_holds(conversation))
        request_refuse(request, "the bot is muted in %s, and takes no turn until it is unmuted",
                       conversation->stream);
    else
        return true;
    return false;
}

static void accept_job(request *request, conversation *conversation, job *job)
{
    /* A replay takes its jobs from the recording, which has this one already. */
    if (!request->chat->replayer)
        job_add_take(conversation, job);
    request_answer_when_stored_take(request, ndfc_map());
}

static bool check_send(const chat *chat, const ndfc_value *params, ndfc_error *error)
{
    const ndfc_value *attachments = ndfc_get(params, FIELD_ATTACHMENTS);
    if (!optional_text(params, FIELD_TEXT) && !ndfc_count(attachments))
        return ndfc_fail(error, "the text is empty");
    return limits_check_send(params, error) && attachments_check(chat, attachments, error);
}

static void add_send(request *request, const ndfc_value *params, const char *once)
{
    chat *chat = request->chat;
    chat_type type = chat_type_named(ndfc_get_text(params, FIELD_CHAT_TYPE));
    conversation *conversation = conversation_open(chat, ndfc_get_text(params, FIELD_STREAM_ID),
                                                   type ? type : CHAT_TYPE_PRIVATE);
    job send = {
        .kind = CAUSE_SEND,
        .text = copy_of(params, FIELD_TEXT),
        .reply_to = copy_of(params, FIELD_REPLY_TO),
        .at = copy_of(params, FIELD_AT),
        .persona = copy_of(params, FIELD_PERSONA),
        .markdown = ndfc_get_bool(params, FIELD_MARKDOWN),
        .verbatim = ndfc_get_bool(params, FIELD_VERBATIM),
        .aside = ndfc_get_bool(params, FIELD_ASIDE),
    };
    if (may_queue(request, conversation, &send)) {
        attachments_stash(chat, ndfc_get(params, FIELD_ATTACHMENTS), &send.attachments, NULL);
        if (once)
            store_add_hit(chat->store, once_counter, 1, once_lasts_ms, once);
        accept_job(request, conversation, &send);
    }
    job_clear(&send);
}

void method_send(request *request, const ndfc_value *params)
{
    store *store = request->chat->store;
    const char *once = optional_text(params, FIELD_ONCE);
    ndfc_error error;
    if (once)
        store_expire_hits(store);
    if (once && store_has_hit(store, once_counter, once))
        request_answer_when_stored_take(request, NDFC_MAP({"duplicate", ndfc_bool(true)}));
    else if (check_send(request->chat, params, &error))
        add_send(request, params, once);
    else if (store_is_spoiled(store))
        request_refuse_for_now(request, "%s", store_error(store));
    else
        request_refuse(request, "%s", error.text);
}

void method_resume(request *request, const ndfc_value *params)
{
    conversation *conversation = request_conversation(request, params);
    if (!conversation)
        return;
    const char *source = optional_text(params, FIELD_SOURCE);
    job resume = {
        .kind = CAUSE_RESUME,
        .source = ndfc_strdup(source ? source : "plugin"),
        .text = copy_of(params, FIELD_TEXT),
    };
    if (may_queue(request, conversation, &resume))
        accept_job(request, conversation, &resume);
    job_clear(&resume);
}

static bool is_being_answered(const conversation *conversation, const message_row *row)
{
    const run *turn = conversation->runs[LANE_TURN];
    return store_record_status(conversation->chat->store, row->seq) == RECORD_STATUS_PENDING ||
           (turn && turn->question->passage &&
            ndfc_find(turn->subject.unreads, FIELD_ID, message_id(row->message)));
}

static void add_trigger(request *request, conversation *conversation, const message_row *row)
{
    job manual = {
        .kind = CAUSE_MANUAL,
        .seqs = NDFC_LIST(ndfc_int(row->seq)),
        .message_id = ndfc_strdup(message_id(row->message)),
    };
    if (may_queue(request, conversation, &manual)) {
        store_set_record(request->chat->store, row->seq, RECORD_STATUS_PENDING, 0, "");
        accept_job(request, conversation, &manual);
    }
    job_clear(&manual);
}

void method_trigger(request *request, const ndfc_value *params)
{
    conversation *conversation = request_conversation(request, params);
    if (!conversation)
        return;
    const char *id = ndfc_get_text(params, FIELD_MESSAGE_ID);
    message_row row = store_message(request->chat->store, conversation->id, id);
    if (!row.seq)
        request_refuse_not_found(request, "%s has no message %.200s", conversation->stream, id);
    else if (row.state == MESSAGE_RECALLED)
        request_refuse(request, "the message %s was recalled", id);
    else if (conversation_hides(conversation, &row))
        request_refuse(request, "the message %s is a command, or is from before a reset", id);
    else if (is_being_answered(conversation, &row))
        request_answer_when_stored_take(request, NDFC_MAP({"duplicate", ndfc_bool(true)}));
    else
        add_trigger(request, conversation, &row);
    message_row_clear(&row);
}
