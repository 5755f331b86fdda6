#include "chat/outbox.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/secret.h"
#include "chat/turn.h"
#include "hook/seam.h"
#include "store/conversations.h"
#include "store/messages.h"
#include "store/replies.h"

enum {
    MAX_TYPING_MS = MINUTE_MS,
    MAX_BACKOFF_MS = 30 * SECOND_MS,
    MAX_ASKED_WAIT_MS = 60 * MINUTE_MS,
};

/* Carries one reply. It is pausing, or waiting for its claim to be stored, or with the adapter. */
typedef struct courier {
    seam_scope scope; /* first, so that its callbacks find the courier */
    conversation *conversation;
    ndfc_value *row;
    timer *pause;
    bool backing_off;
    store_waiter *waiter;
    seam seam;
} courier;

void outbox_add(conversation *conversation, bool draft, const ndfc_value *body)
{
    store *store = conversation->chat->store;
    const ndfc_value *parts = ndfc_get(body, "parts");
    conversation->has_mail |= !draft;
    if (draft || !ndfc_count(parts)) {
        store_add_reply(store, conversation->id, draft ? "draft" : "queued", body);
        return;
    }
    for (size_t i = 0; i < ndfc_count(parts); i++) {
        ndfc_value *part = ndfc_copy(body);
        ndfc_unset(part, "parts");
        ndfc_set(part, "text", ndfc_get(ndfc_at(parts, i), "text"));
        ndfc_set(part, "delay_ms", ndfc_get(ndfc_at(parts, i), "delay_ms"));
        ndfc_set_take(part, "part", ndfc_int((int64_t)i));
        ndfc_set_take(part, "part_count", ndfc_int((int64_t)ndfc_count(parts)));
        if (i > 0)
            ndfc_unset(part, "at");
        if (i > 0 && !conversation_is(conversation, "comment"))
            ndfc_unset(part, "reply_to");
        store_add_reply(store, conversation->id, "queued", part);
        ndfc_free(part);
    }
}

static const ndfc_value *adapter_of(const conversation *conversation)
{
    return hooks_adapter(conversation->chat->hooks,
                         ndfc_get_text(conversation->identity, "platform"));
}

static void mark(const courier *courier, const char *state, const char *error)
{
    store_mark_reply(courier->conversation->chat->store, ndfc_get_int(courier->row, "id"), state,
                     error);
}

static void dismiss(courier *courier)
{
    conversation *conversation = courier->conversation;
    clock_cancel(conversation->chat->clock, &courier->pause);
    store_cancel(conversation->chat->store, courier->waiter);
    seam_close(&courier->seam);
    ndfc_free(courier->scope.common);
    ndfc_free(courier->row);
    free(courier);
    conversation->courier = NULL;
}

static void go_home(void *context)
{
    conversation *conversation = ((courier *)context)->conversation;
    dismiss(context);
    conversation_stir(conversation);
}

static void end_backoff(void *context)
{
    ((courier *)context)->pause = NULL;
    go_home(context);
}

static void back_off(courier *courier, const char *error, int64_t asked_ms)
{
    int64_t attempts = ndfc_get_int(courier->row, "attempts");
    int64_t delay_ms = attempts < 5 ? SECOND_MS << attempts : MAX_BACKOFF_MS;
    if (asked_ms > 0)
        delay_ms = asked_ms < MAX_ASKED_WAIT_MS ? asked_ms : MAX_ASKED_WAIT_MS;
    log_debug("a reply in %s waits for %" PRId64 " ms: %s", courier->conversation->stream, delay_ms,
              error);
    mark(courier, "queued", error);
    seam_close(&courier->seam);
    courier->backing_off = true;
    clock_arm(courier->conversation->chat->clock, &courier->pause, delay_ms, end_backoff, courier);
    conversation_stir(courier->conversation);
}

void outbox_remember(conversation *conversation, const ndfc_value *message, int64_t now_ms)
{
    chat *chat = conversation->chat;
    const ndfc_value *extra = ndfc_get(message, "extra");
    if (!store_add_message(chat->store, conversation->id, ORIGIN_OWN, now_ms, message)) {
        ndfc_value *renamed = ndfc_copy(message); /* the platform has given that id before */
        ndfc_set(renamed, "id", ndfc_get(extra, "reply_id"));
        store_add_message(chat->store, conversation->id, ORIGIN_OWN, now_ms, renamed);
        ndfc_free(renamed);
    }
    if (!hooks_want(chat->hooks, EVENT_ON_MESSAGE_SENT))
        return;
    ndfc_value *event = NDFC_MAP({"reply_id", ndfc_share(ndfc_get(extra, "reply_id"))},
                                 {"text", ndfc_share(ndfc_get(message, "text"))},
                                 {"part", ndfc_share(ndfc_get(extra, "part"))},
                                 {"parts", ndfc_share(ndfc_get(extra, "parts"))});
    conversation_add_chore_take(
        conversation, NDFC_MAP({"kind", ndfc_text("sent")}, {"now_ms", ndfc_int(now_ms)},
                               {"trigger", ndfc_share(ndfc_get(extra, "to"))}, {"event", event}));
}

static ndfc_value *as_message(const courier *courier, int64_t now_ms)
{
    const ndfc_value *body = ndfc_get(courier->row, "body");
    const ndfc_value *sent = courier->seam.params;
    const ndfc_value *trigger = ndfc_get(body, "trigger");
    int64_t parts = ndfc_get_int(body, "part_count");
    ndfc_value *to = NDFC_MAP({"sender_id", ndfc_share(ndfc_get(trigger, "sender_id"))},
                              {"sender_name", ndfc_share(ndfc_get(trigger, "sender_name"))});
    ndfc_value *extra = NDFC_MAP({"reply_id", ndfc_share(ndfc_get(sent, "reply_id"))},
                                 {"part", ndfc_int(ndfc_get_int(body, "part"))},
                                 {"parts", ndfc_int(parts ? parts : 1)}, {"to", to},
                                 {"trigger_id", ndfc_share(ndfc_get(trigger, "id"))},
                                 {"scripted", ndfc_bool(ndfc_get_bool(body, "scripted"))});
    const char *id = *ndfc_get_text(sent, "message_id") ? "message_id" : "reply_id";
    return NDFC_MAP({"id", ndfc_share(ndfc_get(sent, id))}, {"sender_id", ndfc_text("bot")},
                    {"sender_name", ndfc_share(ndfc_get(body, "persona"))},
                    {"text", ndfc_share(ndfc_get(body, "text"))},
                    {"time", ndfc_float((double)now_ms / SECOND_MS)}, {"from_bot", ndfc_bool(true)},
                    {"extra", extra});
}

static const char *status_of(const seam *seam)
{
    if (seam->failure)
        return seam->failure == SEAM_UNREACHED ? "failed" : "unknown";
    if (ndfc_get(seam->params, "status"))
        return ndfc_get_text(seam->params, "status");
    return seam->acted ? "sent" : "unknown";
}

static void delivered(void *context)
{
    courier *courier = context;
    conversation *conversation = courier->conversation;
    chat *chat = conversation->chat;
    const seam *seam = &courier->seam;
    const char *status = status_of(seam);
    const char *reason = seam->problem ? seam->problem : ndfc_get_text(seam->params, "reason");
    if (!seam->failure && !seam->acted)
        reason = "the adapter answered pass, which does not say whether it was sent";
    char *error = secret_redact(*reason ? reason : "the adapter gave no reason");
    ndfc_set_take(seam->params, "status", ndfc_text_take(ndfc_strdup(status)));
    seam_publish(seam);

    bool again = ndfc_is(seam->params, "status", "failed")
                     ? !ndfc_get_bool(seam->params, "permanent")
                     : ndfc_get_bool(adapter_of(conversation), "idempotent");
    if (ndfc_is(seam->params, "status", "sent")) {
        int64_t now_ms = clock_now_ms(chat->clock);
        ndfc_value *message = as_message(courier, now_ms);
        mark(courier, "sent", "");
        outbox_remember(conversation, message, now_ms);
        ndfc_free(message);
        go_home(courier);
    } else if (again) {
        back_off(courier, error, ndfc_get_int(seam->params, "retry_after_ms"));
    } else {
        status = ndfc_get_text(seam->params, "status");
        log_warning("reply %" PRId64 " in %s is listed as %s and not sent again: %s",
                    ndfc_get_int(courier->row, "id"), conversation->stream, status, error);
        mark(courier, status, error);
        go_home(courier);
    }
    free(error);
    chat_check_drained(chat);
}

static ndfc_value *load_state(seam_scope *scope, const char *plugin, const char *sender,
                              int64_t version)
{
    const conversation *conversation = ((courier *)scope)->conversation;
    seam_scope *turn = conversation->turn ? &conversation->turn->scope : NULL;
    if (turn) /* it holds the latest */
        return turn->load_state(turn, plugin, sender, version);
    return store_state(conversation->chat->store, conversation->id, plugin, sender, version);
}

static void keep_state(seam_scope *scope, const char *plugin, const char *sender, int64_t version,
                       const ndfc_value *state)
{
    const conversation *conversation = ((courier *)scope)->conversation;
    seam_scope *turn = conversation->turn ? &conversation->turn->scope : NULL;
    if (turn)
        turn->keep_state(turn, plugin, sender, version, state);
    store_set_state(conversation->chat->store, conversation->id, plugin, sender, version, state);
}

static void deliver(void *context, const char *error)
{
    (void)error; /* a failure has dismissed the courier before this could run */
    static const char *const given[] = {"text", "reply_to", "at", "persona", "trigger"};
    courier *courier = context;
    chat *chat = courier->conversation->chat;
    const ndfc_value *body = ndfc_get(courier->row, "body");
    int64_t id = ndfc_get_int(courier->row, "id");
    courier->waiter = NULL;
    courier->scope = (seam_scope){
        .hooks = chat->hooks,
        .common = conversation_common(courier->conversation, ndfc_get(body, "trigger"),
                                      clock_now_ms(chat->clock)),
        .seed = chat->seed + (uint64_t)id,
        .load_state = load_state,
        .keep_state = keep_state,
    };
    ndfc_value *params = NDFC_MAP({"reply_id", ndfc_textf("%s-%" PRId64, chat->tag, id)},
                                  {"reason", ndfc_text("")}, {"permanent", ndfc_bool(false)});
    for (size_t i = 0; i < NDFC_COUNT(given); i++)
        ndfc_set(params, given[i], ndfc_get(body, given[i]));
    seam_open_take(&courier->seam, &courier->scope, EVENT_DELIVER, params);
    if (!seam_offer(&courier->seam, SEAM_ABOVE, delivered, courier))
        delivered(courier);
}

static void claim(void *context)
{
    courier *courier = context;
    chat *chat = courier->conversation->chat;
    courier->pause = NULL;
    if (chat->running && store_claim_reply(chat->store, ndfc_get_int(courier->row, "id")))
        courier->waiter = store_await(chat->store, deliver, courier);
    else
        go_home(courier);
}

static ndfc_value *next_fresh_reply(const conversation *conversation)
{
    chat *chat = conversation->chat;
    int64_t life_ms = chat_duration_ms(chat->config->reply.expire_minutes * 60, INT64_MAX / 2);
    ndfc_value *row = store_next_reply(chat->store, conversation->id);
    while (row && life_ms && clock_now_ms(chat->clock) - ndfc_get_int(row, "time") > life_ms &&
           !store_is_spoiled(chat->store)) {
        log_warning("reply %" PRId64 " in %s has expired unsent", ndfc_get_int(row, "id"),
                    conversation->stream);
        store_mark_reply(chat->store, ndfc_get_int(row, "id"), "expired",
                         ndfc_get_text(row, "error"));
        ndfc_replace_take(&row, store_next_reply(chat->store, conversation->id));
    }
    return row;
}

void outbox_advance(conversation *conversation)
{
    chat *chat = conversation->chat;
    if (conversation->courier || !conversation->has_mail || !chat->running)
        return;
    ndfc_value *row = next_fresh_reply(conversation);
    if (!row || !adapter_of(conversation)) {
        if (row && !*ndfc_get_text(row, "error"))
            store_mark_reply(chat->store, ndfc_get_int(row, "id"), "queued",
                             "no adapter for its platform is running");
        conversation->has_mail = false;
        ndfc_free(row);
        return;
    }
    courier *courier = ndfc_alloc(sizeof *courier);
    *courier = (struct courier){.conversation = conversation, .row = row};
    conversation->courier = courier;
    int64_t typing_ms = chat_duration_ms(
        ndfc_get_float(ndfc_get(row, "body"), "delay_ms") / SECOND_MS, MAX_TYPING_MS);
    if (typing_ms && !ndfc_get_int(row, "attempts"))
        clock_arm(chat->clock, &courier->pause, typing_ms, claim, courier);
    else
        claim(courier);
}

void outbox_withdraw(conversation *conversation)
{
    courier *courier = conversation->courier;
    if (!courier)
        return;
    bool claimed = outbox_is_sending(conversation);
    if (!seam_close(&courier->seam) && claimed && !store_error(conversation->chat->store))
        mark(courier, "queued", "");
    dismiss(courier);
}

bool outbox_is_settled(const conversation *conversation)
{
    return !conversation->courier || conversation->courier->backing_off;
}

bool outbox_is_sending(const conversation *conversation)
{
    return conversation->courier && !conversation->courier->pause;
}

const char *outbox_text_in_hand(const conversation *conversation)
{
    const courier *courier = conversation->courier;
    return courier ? ndfc_get_text(ndfc_get(courier->row, "body"), "text") : NULL;
}

void outbox_recover(chat *chat)
{
    ndfc_value *rows = store_replies_sending(chat->store);
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        int64_t id = ndfc_get_int(ndfc_at(rows, i), "id");
        const char *stream = ndfc_get_text(ndfc_at(rows, i), "stream_id");
        const conversation *conversation = conversation_open(chat, stream, NULL);
        if (conversation && ndfc_get_bool(adapter_of(conversation), "idempotent")) {
            store_mark_reply(chat->store, id, "queued", "");
            continue;
        }
        const char *error = "the host was interrupted between sending it and the answer";
        log_warning("reply %" PRId64 " in %s is listed as unknown and not sent again: %s", id,
                    stream, error);
        store_mark_reply(chat->store, id, "unknown", error);
    }
    ndfc_free(rows);
}

void outbox_rouse(chat *chat)
{
    ndfc_value *streams = store_streams_with_replies(chat->store);
    for (size_t i = 0; i < ndfc_count(streams); i++) {
        conversation *conversation =
            conversation_open(chat, ndfc_as_text(ndfc_at(streams, i)), NULL);
        if (!conversation)
            continue;
        conversation->has_mail = true;
        if (conversation->courier && conversation->courier->backing_off)
            dismiss(conversation->courier);
    }
    ndfc_free(streams);
}
