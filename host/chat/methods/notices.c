/* `notify`: how an adapter tells the host of what is not a message. */
#include <stdlib.h>

#include "chat/conversation/conversation.h"
#include "chat/conversation/date.h"
#include "chat/conversation/job.h"
#include "chat/inbox/limits.h"
#include "chat/methods/methods.h"
#include "chat/outbox/delivery.h"
#include "store/conversations.h"
#include "store/values.h"

/* Whether a notice with this id has come within the last day. If not, the id is remembered. */
static bool is_duplicate(const conversation *conversation, const char *id)
{
    store *store = conversation->chat->store;
    char *key = ndfc_format("host:notice:%s", conversation->stream);
    store_expire_hits(store);
    bool is_known = store_has_hit(store, key, id);
    if (!is_known)
        store_add_hit(store, key, 1, DAY_MS, id);
    free(key);
    return is_known;
}

static void set_mute(conversation *conversation, int64_t until_ms)
{
    conversation->muted_until_ms = until_ms;
    store_set_mute(conversation->chat->store, conversation->stream, until_ms);
    delivery_reconsider(conversation);
}

static void note_mute(conversation *conversation, notice_kind kind, const ndfc_value *data)
{
    int64_t length_ms = chat_duration_ms(ndfc_get_float(data, "seconds"), LONGEST_MUTE_MS);
    if (kind == NOTICE_KIND_MUTED)
        set_mute(conversation,
                 chat_now_ms(conversation->chat) + (length_ms ? length_ms : LONGEST_MUTE_MS));
    else if (kind == NOTICE_KIND_UNMUTED)
        set_mute(conversation, 0);
}

static void add_notice(conversation *conversation, const ndfc_value *params)
{
    const ndfc_value *data = ndfc_get(params, FIELD_DATA);
    const char *name = optional_text(data, FIELD_NAME);
    const char *sender = optional_text(params, FIELD_SENDER_ID);
    job notice = {
        .kind = CAUSE_NOTICE,
        .verbatim = true,
        .trigger = NDFC_MAP({FIELD_SENDER_ID, text_or_nil(sender)},
                            {FIELD_SENDER_NAME, text_or_nil(name ? name : sender)}),
        .event = NDFC_MAP({FIELD_KIND, ndfc_share(ndfc_get(params, FIELD_KIND))},
                          {FIELD_DATA, data ? ndfc_share(data) : ndfc_map()}),
    };
    job_add_take(conversation, &notice);
}

void method_notify(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    ndfc_error error;
    if (!limits_check_notice(chat->config, params, &error)) {
        request_refuse(request, "%s", error.text);
        return;
    }
    chat_type type = chat_type_named(ndfc_get_text(params, FIELD_CHAT_TYPE));
    conversation *conversation = conversation_open(chat, ndfc_get_text(params, FIELD_STREAM_ID),
                                                   type ? type : CHAT_TYPE_GROUP);
    if (conversation->jobs[LANE_DELIVERY] >= chat->config->limits.backlog) {
        request_refuse_for_now(request,
                               "too many notices and sends are waiting ([limits] backlog)");
        return;
    }
    const char *id = optional_text(params, FIELD_ID);
    bool duplicate = id && is_duplicate(conversation, id);

    /* A replay takes its jobs from the recording, which has this one already. */
    if (!duplicate && !chat->replayer) {
        note_mute(conversation, notice_kind_named(ndfc_get_text(params, FIELD_KIND)),
                  ndfc_get(params, FIELD_DATA));
        add_notice(conversation, params);
    }
    request_answer_when_stored_take(request, NDFC_MAP({"duplicate", ndfc_bool(duplicate)}));
}
