/* `answer_again` and `dismiss`: what the operator can do with unanswered messages. */
#include "chat/conversation/job.h"
#include "chat/conversation/mute.h"
#include "chat/methods/methods.h"
#include "proto/items.h"
#include "store/records.h"

enum {
    MAX_IDS = 1000
};

/* The failed messages that `params` names, by conversation. NULL if this has refused the request.
 */
static ndfc_value *choose(request *request, const ndfc_value *params)
{
    const ndfc_value *ids = ndfc_get(params, FIELD_IDS);
    const ndfc_value *through = ndfc_get(params, FIELD_THROUGH);
    if (!ids == !through || ndfc_count(ids) > MAX_IDS) {
        request_refuse(request, "give either up to %d ids, or through", MAX_IDS);
        return NULL;
    }
    int64_t first = through ? 0 : INT64_MAX;
    int64_t last = ndfc_as_int(through);
    for (size_t i = 0; i < ndfc_count(ids); i++) {
        int64_t id = ndfc_as_int(ndfc_at(ids, i));
        first = id < first ? id : first;
        last = id > last ? id : last;
    }
    const char *stream = optional_text(params, FIELD_STREAM_ID);
    ndfc_value *rows = store_failed_between(request->chat->store, first, last);
    ndfc_value *chosen = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        const ndfc_value *row = ndfc_at(rows, i);
        if ((through || items_hold(ids, ndfc_get(row, "seq"))) &&
            (!stream || ndfc_is(row, "stream", stream)))
            ndfc_push(chosen, row);
    }
    ndfc_free(rows);
    return chosen;
}

/* The seqs of the rows from `first` on that are in the same conversation. */
static ndfc_value *seqs_together(const ndfc_value *rows, size_t first)
{
    const char *stream = ndfc_get_text(ndfc_at(rows, first), "stream");
    ndfc_value *seqs = ndfc_list();
    for (size_t i = first; ndfc_is(ndfc_at(rows, i), "stream", stream); i++)
        ndfc_push(seqs, ndfc_get(ndfc_at(rows, i), "seq"));
    return seqs;
}

static bool takes_turns(const conversation *conversation)
{
    return conversation->chat->config->chatter.enabled && conversation->settings.enabled &&
           !mute_holds(conversation);
}

/* One turn answers them together, or as many of them as a turn may read. */
static void queue_turns(conversation *conversation, const ndfc_value *seqs)
{
    const chat *chat = conversation->chat;
    job manual = {0};
    for (size_t i = 0; i < ndfc_count(seqs); i++) {
        if (!manual.seqs)
            manual = (job){.kind = CAUSE_MANUAL, .seqs = ndfc_list()};
        ndfc_push(manual.seqs, ndfc_at(seqs, i));
        store_set_record(chat->store, ndfc_as_int(ndfc_at(seqs, i)), RECORD_STATUS_PENDING, 0, "");
        if (i + 1 == ndfc_count(seqs) ||
            (int64_t)ndfc_count(manual.seqs) >= chat->config->context.max_unread)
            job_add_take(conversation, &manual);
    }
}

void method_answer_again(request *request, const ndfc_value *params)
{
    ndfc_value *rows = choose(request, params);
    if (!rows)
        return;
    size_t count = 0;
    for (size_t next = 0; next < ndfc_count(rows);) {
        const char *stream = ndfc_get_text(ndfc_at(rows, next), "stream");
        conversation *conversation = conversation_open(request->chat, stream, CHAT_TYPE_NONE);
        ndfc_value *seqs = seqs_together(rows, next);
        if (conversation && takes_turns(conversation)) {
            queue_turns(conversation, seqs);
            count += ndfc_count(seqs);
        }
        next += ndfc_count(seqs);
        ndfc_free(seqs);
    }
    request_answer_when_stored_take(
        request, NDFC_MAP({"count", ndfc_int((int64_t)count)},
                          {"silenced", ndfc_int((int64_t)(ndfc_count(rows) - count))}));
    ndfc_free(rows);
}

void method_dismiss(request *request, const ndfc_value *params)
{
    ndfc_value *rows = choose(request, params);
    if (!rows)
        return;
    for (size_t i = 0; i < ndfc_count(rows); i++)
        store_dismiss(request->chat->store, ndfc_get_int(ndfc_at(rows, i), "seq"));
    request_answer_when_stored_take(request,
                                    NDFC_MAP({"count", ndfc_int((int64_t)ndfc_count(rows))}));
    ndfc_free(rows);
}
