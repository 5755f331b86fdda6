#include "chat/outbox/delivery.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/log.h"
#include "chat/conversation/recovery.h"
#include "chat/conversation/schedule.h"
#include "chat/outbox/allowance.h"
#include "chat/outbox/attachments.h"
#include "chat/outbox/outbox.h"
#include "chat/outbox/parcel.h"
#include "chat/outbox/unsent.h"
#include "proto/secret.h"
#include "store/replies.h"

enum {
    MAX_TYPING_MS = MINUTE_MS,
    MAX_BACKOFF_MS = 30 * SECOND_MS,
    MAX_ASKED_WAIT_MS = 60 * MINUTE_MS,
    EXPIRED_AT_ONCE = 100,
};

/* One try at one reply. The conversation's `delivery_stage` says how far it has come. */
typedef struct delivery {
    conversation *conversation;
    reply_row row;
    reply reply;
    timer *pause;
    share *share; /* of its adapter's allowance */
    store_waiter *waiter;
    seam_scope scope;
    state_changes states;
    seam seam;
    bool is_sent;
} delivery;

static const ndfc_value *adapter_of(const conversation *conversation)
{
    return hooks_adapter(conversation->chat->hooks, conversation_platform(conversation));
}

bool delivery_is_repeatable(const conversation *conversation)
{
    return ndfc_get_bool(adapter_of(conversation), FIELD_IDEMPOTENT);
}

static void mark(const delivery *delivery, reply_state state, const char *error)
{
    store_mark_reply(delivery->conversation->chat->store, delivery->row.id, state, error);
    if (*error || *delivery->row.error)
        unsent_recount(delivery->conversation->chat);
}

static void delivery_free(delivery *delivery)
{
    conversation *conversation = delivery->conversation;
    conversation->has_replies |= !delivery->is_sent;
    clock_cancel(conversation->chat->clock, &delivery->pause);
    store_cancel(conversation->chat->store, delivery->waiter);
    seam_close(&delivery->seam);
    allowance_return(&delivery->share);
    states_drop(&delivery->states);
    ndfc_free(delivery->scope.common);
    reply_clear(&delivery->reply);
    reply_row_clear(&delivery->row);
    free(delivery);
    conversation->delivery = NULL;
    conversation->delivery_stage = DELIVERY_NONE;
}

static void finish(delivery *delivery)
{
    conversation_schedule(delivery->conversation);
    delivery_free(delivery);
}

/* Waiting to try again */

static void end_wait(delivery *delivery)
{
    if (delivery->row.due_ms)
        store_set_reply_due(delivery->conversation->chat->store, delivery->row.id, 0);
    finish(delivery);
}

static void waited(void *context)
{
    delivery *delivery = context;
    delivery->pause = NULL;
    end_wait(delivery);
}

static void wait_for(delivery *delivery, int64_t delay_ms)
{
    conversation *conversation = delivery->conversation;
    conversation->delivery_stage = DELIVERY_WAITING;
    clock_arm(conversation->chat->clock, &delivery->pause,
              delay_ms < MAX_ASKED_WAIT_MS ? delay_ms : MAX_ASKED_WAIT_MS, waited, delivery);
}

/* A wait that the adapter asks for is stored, so that it also holds across a restart. */
static void back_off(delivery *delivery, const char *error, int64_t asked_ms)
{
    chat *chat = delivery->conversation->chat;
    reply_row *row = &delivery->row;
    int64_t delay_ms = row->attempts < 5 ? SECOND_MS << row->attempts : MAX_BACKOFF_MS;
    if (asked_ms > 0) {
        delay_ms = asked_ms < MAX_ASKED_WAIT_MS ? asked_ms : MAX_ASKED_WAIT_MS;
        row->due_ms = clock_now_ms(chat->clock) + delay_ms;
        store_set_reply_due(chat->store, row->id, row->due_ms);
    }
    log_debug("a reply in %s waits for %" PRId64 " ms: %s", row->stream, delay_ms, error);
    mark(delivery, REPLY_STATE_QUEUED, error);
    seam_close(&delivery->seam);
    allowance_return(&delivery->share);
    wait_for(delivery, delay_ms);
    conversation_schedule(delivery->conversation);
}

/* The adapter's answer */

static reply_state status_of(const seam *seam)
{
    if (seam->failure)
        return seam->failure == SEAM_UNREACHED ? REPLY_STATE_FAILED : REPLY_STATE_UNKNOWN;
    if (ndfc_get(seam->params, FIELD_STATUS))
        return reply_state_named(ndfc_get_text(seam->params, FIELD_STATUS));
    return seam->acted ? REPLY_STATE_SENT : REPLY_STATE_UNKNOWN;
}

static const char *reason_of(const seam *seam)
{
    if (seam->failure)
        return seam->problem;
    if (!seam->acted)
        return "the adapter answered pass, which does not say whether it was sent";
    const char *reason = optional_text(seam->params, FIELD_REASON);
    return reason ? reason : "the adapter gave no reason";
}

static void note_sent(delivery *delivery)
{
    const ndfc_value *sent = delivery->seam.params;
    const chat *chat = delivery->conversation->chat;
    message_row row = {
        .state = delivery->reply.aside ? MESSAGE_ASIDE : MESSAGE_HISTORY,
        .origin = ORIGIN_OWN,
        .time_ms = clock_now_ms(chat->clock),
        .message = outbox_message_of(chat, &delivery->reply, ndfc_get_text(sent, FIELD_REPLY_ID),
                                     ndfc_get_text(sent, FIELD_MESSAGE_ID)),
    };
    mark(delivery, REPLY_STATE_SENT, "");
    delivery->is_sent = true;
    outbox_add_to_history(delivery->conversation, &row);
    message_row_clear(&row);
    finish(delivery);
}

static void give_up(delivery *delivery, reply_state status, const char *error)
{
    log_warning("reply %" PRId64 " in %s is listed as %s and not sent again: %s", delivery->row.id,
                delivery->row.stream, reply_state_name(status), error);
    mark(delivery, status, error);
    finish(delivery);
}

static void note_failure(delivery *delivery, reply_state status)
{
    const ndfc_value *answer = delivery->seam.params;
    char *error = secret_redact(reason_of(&delivery->seam));
    bool again = status == REPLY_STATE_FAILED ? !ndfc_get_bool(answer, FIELD_PERMANENT)
                                              : delivery_is_repeatable(delivery->conversation);
    if (again)
        back_off(delivery, error, ndfc_get_int(answer, FIELD_RETRY_AFTER_MS));
    else
        give_up(delivery, status, error);
    free(error);
}

static void answered(void *context)
{
    delivery *delivery = context;
    chat *chat = delivery->conversation->chat;
    reply_state status = status_of(&delivery->seam);
    ndfc_set_take(delivery->seam.params, FIELD_STATUS, ndfc_text(reply_state_name(status)));
    seam_publish(&delivery->seam);
    states_save(&delivery->states);
    if (status == REPLY_STATE_SENT)
        note_sent(delivery);
    else
        note_failure(delivery, status);
    chat_check_drained(chat);
}

/* Sending */

static void call_adapter(void *context, const char *error)
{
    (void)error; /* A failure frees the delivery before its waiter is told. */
    delivery *delivery = context;
    conversation *conversation = delivery->conversation;
    chat *chat = conversation->chat;
    reply *reply = &delivery->reply;
    int64_t id = delivery->row.id;
    delivery->waiter = NULL;
    ndfc_value *attachments = NULL;
    ndfc_error problem;
    if (!parcel_fit(chat, reply, adapter_of(conversation), &problem) ||
        !parcel_load(chat, reply, &attachments, &problem)) {
        give_up(delivery, REPLY_STATE_FAILED, problem.text);
        chat_check_drained(chat);
        return;
    }
    delivery->scope = (seam_scope){
        .hooks = chat->hooks,
        .common = conversation_common(conversation, reply->trigger, clock_now_ms(chat->clock)),
        .seed = chat->seed + (uint64_t)id,
    };
    states_begin(&delivery->states, conversation, (work_id){WORK_REPLY, id}, &delivery->scope);
    seam_open_take(
        &delivery->seam, &delivery->scope, EVENT_DELIVER,
        NDFC_MAP({FIELD_REPLY_ID, ndfc_textf("%s-%" PRId64, chat->tag, id)},
                 {FIELD_TEXT, ndfc_text(reply->text)}, {FIELD_MARKDOWN, ndfc_bool(reply->markdown)},
                 {FIELD_ATTACHMENTS, attachments}, {FIELD_REPLY_TO, text_or_nil(reply->reply_to)},
                 {FIELD_AT, text_or_nil(reply->at)}, {FIELD_PERSONA, ndfc_text(reply->persona)},
                 {FIELD_TRIGGER, ndfc_share(reply->trigger)}, {FIELD_REASON, ndfc_text("")},
                 {FIELD_PERMANENT, ndfc_bool(false)}));
    if (!seam_offer(&delivery->seam, SEAM_ABOVE, answered, delivery))
        answered(delivery);
}

static void claim(void *context)
{
    delivery *delivery = context;
    chat *chat = delivery->conversation->chat;
    delivery->pause = NULL;
    if (!chat->running || conversation_is_muted(delivery->conversation) ||
        !store_claim_reply(chat->store, delivery->row.id)) {
        finish(delivery);
        return;
    }
    delivery->conversation->delivery_stage = DELIVERY_SENDING;
    delivery->waiter = store_await(chat->store, call_adapter, delivery);
}

/* A reply that waits for its share is still `queued`, so a crash does not put it in doubt. */
static void claim_when_allowed(void *context)
{
    delivery *delivery = context;
    conversation *conversation = delivery->conversation;
    chat *chat = conversation->chat;
    const ndfc_value *attachments = delivery->reply.attachments;
    delivery->pause = NULL;
    if (!attachments || !ndfc_count(ndfc_get(adapter_of(conversation), FIELD_ACCEPTS))) {
        claim(delivery);
        return;
    }
    conversation->delivery_stage = DELIVERY_PAUSING;
    delivery->share = allowance_ask(chat, conversation_platform(conversation),
                                    attachments_size(chat, attachments), claim, delivery);
}

static bool is_stale(const chat *chat, const reply_row *row)
{
    int64_t life_ms = chat_duration_ms(chat->config->reply.expire_minutes * 60, INT64_MAX / 2);
    return row->id && life_ms && clock_now_ms(chat->clock) - row->time_ms > life_ms;
}

/* Expires the stale replies before it. If they are too many, the one returned is stale too. */
static reply_row next_reply(const conversation *conversation)
{
    chat *chat = conversation->chat;
    reply_row row = store_next_reply(chat->store, conversation->id);
    for (int i = 0; i < EXPIRED_AT_ONCE && is_stale(chat, &row) && !store_is_spoiled(chat->store);
         i++) {
        log_warning("reply %" PRId64 " in %s has expired unsent", row.id, row.stream);
        store_mark_reply(chat->store, row.id, REPLY_STATE_EXPIRED, row.error);
        unsent_recount(chat);
        reply_row_clear(&row);
        row = store_next_reply(chat->store, conversation->id);
    }
    return row;
}

void delivery_advance(conversation *conversation)
{
    chat *chat = conversation->chat;
    if (conversation->delivery || !conversation->has_replies || !chat->running ||
        conversation->is_frozen)
        return;
    reply_row row = next_reply(conversation);
    bool stale = is_stale(chat, &row);
    if (!stale && (!row.id || !adapter_of(conversation))) {
        if (row.id && !*row.error) {
            store_mark_reply(chat->store, row.id, REPLY_STATE_QUEUED,
                             "no adapter for its platform is running");
            unsent_recount(chat);
        }
        conversation->has_replies = false;
        reply_row_clear(&row);
        return;
    }
    delivery *delivery = ndfc_alloc(sizeof *delivery);
    *delivery = (struct delivery){conversation, row, reply_unpack(row.body)};
    conversation->delivery = delivery;
    conversation->has_replies = !row.is_last;
    int64_t typing_ms = chat_duration_ms(delivery->reply.delay_ms / SECOND_MS, MAX_TYPING_MS);
    if (stale) { /* The loop serves others before the rest expire. */
        conversation->delivery_stage = DELIVERY_PAUSING;
        clock_arm(chat->clock, &delivery->pause, 1, waited, delivery);
    } else if (row.due_ms) {
        wait_for(delivery, row.due_ms - clock_now_ms(chat->clock));
    } else if (conversation_is_muted(conversation)) {
        mark(delivery, REPLY_STATE_QUEUED, "the bot is muted there");
        wait_for(delivery, conversation->muted_until_ms - clock_now_ms(chat->clock));
    } else if (typing_ms && !row.attempts) {
        conversation->delivery_stage = DELIVERY_PAUSING;
        clock_arm(chat->clock, &delivery->pause, typing_ms, claim_when_allowed, delivery);
    } else {
        claim_when_allowed(delivery);
    }
}

void delivery_end_wait(conversation *conversation)
{
    if (conversation->delivery_stage == DELIVERY_WAITING)
        end_wait(conversation->delivery);
}

void delivery_reconsider(conversation *conversation)
{
    if (conversation->delivery && !conversation->delivery->row.due_ms)
        delivery_end_wait(conversation);
}

void delivery_cancel(conversation *conversation)
{
    delivery *delivery = conversation->delivery;
    if (!delivery)
        return;
    bool may_have_arrived = seam_close(&delivery->seam);
    if (conversation->delivery_stage == DELIVERY_SENDING && !may_have_arrived &&
        !store_error(conversation->chat->store))
        mark(delivery, REPLY_STATE_QUEUED, "");
    delivery_free(delivery);
}

void delivery_put_aside(conversation *conversation)
{
    delivery *delivery = conversation->delivery;
    if (conversation->delivery_stage != DELIVERY_SENDING || delivery->reply.scripted)
        return;
    delivery->reply.aside = true;
    /* The copy in memory has been fitted to the adapter, and may quote somebody erased since. */
    reply_row row = store_reply(conversation->chat->store, delivery->row.id);
    reply stored = reply_unpack(row.body);
    stored.aside = true;
    ndfc_value *body = reply_pack(&stored);
    store_edit_reply(conversation->chat->store, delivery->row.id, body);
    reply_clear(&stored);
    reply_row_clear(&row);
    ndfc_free(body);
}

const reply *delivery_reply(const conversation *conversation)
{
    return conversation->delivery ? &conversation->delivery->reply : NULL;
}
