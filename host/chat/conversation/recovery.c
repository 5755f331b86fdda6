#include "chat/conversation/recovery.h"

#include "chat/conversation/date.h"
#include "chat/conversation/indexing.h"
#include "chat/conversation/retention.h"
#include "chat/conversation/run.h"
#include "chat/conversation/schedule.h"
#include "store/conversations.h"
#include "store/messages.h"
#include "store/values.h"

enum {
    MAX_RECOVERY_DELAY_MS = 30 * SECOND_MS
};

void conversation_count_work(conversation *conversation)
{
    store *store = conversation->chat->store;
    conversation->new_messages = store_count_new(store, conversation->id);
    jobs_count(conversation);
    ndfc_value *seqs = store_unread_seqs(store, conversation->id, conversation->session.seen_seq);
    arrivals_clear(&conversation->arrivals);
    for (size_t i = 0; i < ndfc_count(seqs); i++)
        arrivals_add(&conversation->arrivals, ndfc_as_int(ndfc_at(seqs, i)), NULL);
    ndfc_free(seqs);
}

void chat_recover(chat *chat)
{
    chat->running = true;
    ndfc_value *streams = store_unfinished_streams(chat->store);
    for (size_t i = 0; i < ndfc_count(streams); i++) {
        conversation *conversation =
            conversation_open(chat, ndfc_as_text(ndfc_at(streams, i)), CHAT_TYPE_NONE);
        if (conversation)
            conversation->has_unasked = true;
    }
    ndfc_free(streams);
    for (conversation *each = chat->conversations; each; each = each->hh.next) {
        conversation_count_work(each);
        conversation_schedule(each);
    }
    chat->callbacks->recover_outbox(chat);
    chat->callbacks->start_timers(chat);
    chat->callbacks->start_eraser(chat);
    retention_start(chat);
    indexing_start(chat);
    chat->callbacks->start_embedder(chat);
}

void chat_halt(chat *chat)
{
    chat->running = false;
    while (chat->conversations)
        conversation_free(chat->conversations);
    chat->callbacks->stop_timers(chat);
    chat->callbacks->stop_eraser(chat);
    chat->callbacks->stop_embedder(chat);
    indexing_stop(chat);
    clock_cancel(chat->clock, &chat->schedule_timer);
    clock_cancel(chat->clock, &chat->sweep_timer);
    clock_cancel(chat->clock, &chat->recovery_timer);
    store_cancel(chat->store, chat->recovery_waiter);
    chat->recovery_waiter = NULL;
}

static void probe_stored(void *context, const char *error)
{
    (void)error; /* A failure cancels this waiter before it is told. */
    chat *chat = context;
    chat->recovery_waiter = NULL;
    if (chat->started && !chat->draining)
        chat_recover(chat);
}

static void probe_store(void *context)
{
    chat *chat = context;
    chat->recovery_timer = NULL;
    ndfc_value *now = ndfc_int(clock_now_ms(chat->clock));
    store_save(chat->store, "host:probe", now);
    ndfc_free(now);
    chat_save_identity(chat);
    chat->recovery_waiter = store_await(chat->store, probe_stored, chat);
}

/* Memory is now ahead of the file, so it is dropped, as in a crash. */
void chat_store_failed(void *context, const char *error)
{
    (void)error;
    chat *chat = context;
    int64_t now_us = clock_ticks_us(chat->clock);
    /* A probe that is already due is kept, or posts that keep failing would delay it for ever. */
    timer *probe = chat->recovery_timer;
    chat->recovery_timer = NULL;
    chat_halt(chat);
    chat->recovery_timer = probe;
    chat_check_drained(chat);
    if (probe)
        return;
    bool lasting = chat->recovery_delay_ms && (now_us - chat->failed_us) / 1000 < MINUTE_MS;
    chat->recovery_delay_ms = lasting ? 2 * chat->recovery_delay_ms : SECOND_MS / 2;
    if (chat->recovery_delay_ms > MAX_RECOVERY_DELAY_MS)
        chat->recovery_delay_ms = MAX_RECOVERY_DELAY_MS;
    chat->failed_us = now_us;
    clock_arm(chat->clock, &chat->recovery_timer, chat->recovery_delay_ms, probe_store, chat);
}

static void report_drained(void *context)
{
    chat *chat = context;
    void (*drained)(void *context) = chat->drained;
    chat->drain_timer = NULL;
    chat->drained = NULL;
    drained(chat->drained_context);
}

void chat_check_drained(chat *chat)
{
    if (!chat->drained)
        return;
    for (const conversation *each = chat->conversations; each; each = each->hh.next) {
        if (each->delivery_stage == DELIVERY_SENDING)
            return;
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            if (each->runs[lane] && each->runs[lane]->has_effects)
                return;
    }
    clock_arm(chat->clock, &chat->drain_timer, 0, report_drained, chat);
}
