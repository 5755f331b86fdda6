/* Starting, stopping, and taking up work again after a crash or a failure of the store. */
#include "chat/chat.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include <ndfc/text.h>

#include "base/dice.h"
#include "base/log.h"
#include "chat/outbox.h"
#include "chat/request.h"
#include "chat/turn.h"
#include "store/conversations.h"
#include "store/messages.h"
#include "store/values.h"

enum {
    CLOCK_JUMP_MS = 5 * SECOND_MS,
    MAX_RECOVERY_DELAY_MS = 30 * SECOND_MS,
};

int64_t chat_duration_ms(double seconds, int64_t most_ms)
{
    double milliseconds = seconds * SECOND_MS;
    if (isnan(milliseconds) || milliseconds <= 0)
        return 0;
    return milliseconds < (double)most_ms ? llround(milliseconds) : most_ms;
}

const char *chat_phrase(const chat *chat, const char *key)
{
    return ndfc_get_text(chat->config->phrases, key);
}

char *chat_phrase_with(const chat *chat, const char *key, const char *name, const char *value)
{
    ndfc_value *values = NDFC_MAP({name, ndfc_text(value)});
    char *text = ndfc_render(chat_phrase(chat, key), values);
    ndfc_free(values);
    return text;
}

/* Stores what sets this database apart. A first start that lies in the future was by a wrong
 * clock, and would make history of every message. */
static void save_identity(chat *chat)
{
    if (!chat->first_start_ms || chat->first_start_ms > chat->start_ms)
        chat->first_start_ms = chat->start_ms;
    ndfc_value *first_start = ndfc_int(chat->first_start_ms);
    ndfc_value *tag = ndfc_text(chat->tag);
    store_save(chat->store, "host:first_start", first_start);
    store_save(chat->store, STORE_TAG_KEY, tag);
    ndfc_free(first_start);
    ndfc_free(tag);
}

static void load_identity(chat *chat)
{
    ndfc_value *first_start = store_load(chat->store, "host:first_start");
    ndfc_value *tag = store_load(chat->store, STORE_TAG_KEY);
    uint64_t random = dice_mix((uint64_t)chat->start_ms, (uint64_t)clock_ticks_us(chat->clock));
    chat->first_start_ms = ndfc_as_int(first_start);
    chat->tag = tag ? ndfc_strdup(ndfc_as_text(tag)) : ndfc_format("%08" PRIx32, (uint32_t)random);
    ndfc_free(first_start);
    ndfc_free(tag);
}

static int64_t clock_offset_ms(const chat *chat, int64_t now_ms)
{
    return now_ms - (clock_ticks_us(chat->clock) / 1000);
}

int64_t chat_now_ms(chat *chat)
{
    int64_t now_ms = clock_now_ms(chat->clock);
    int64_t jump_ms = clock_offset_ms(chat, now_ms) - chat->clock_offset_ms;
    chat->clock_offset_ms += jump_ms;
    if (llabs(jump_ms) < CLOCK_JUMP_MS)
        return now_ms;
    log_warning("the clock jumped %s by %" PRId64 " s; timers and cooldowns keep their length",
                jump_ms > 0 ? "forward" : "back", (int64_t)llabs(jump_ms) / SECOND_MS);
    chat->start_ms += jump_ms;
    save_identity(chat);
    /* Or a limit for an hour would last a day. A jump forward may be time that has passed. */
    if (jump_ms < 0)
        store_shift_hits(chat->store, jump_ms);
    for (conversation *each = chat->conversations; each; each = each->hh.next)
        conversation_shift_time(each, jump_ms);
    return now_ms;
}

static void take_up(chat *chat)
{
    chat->running = true;
    ndfc_value *streams = store_unfinished_streams(chat->store);
    for (size_t i = 0; i < ndfc_count(streams); i++) {
        conversation *conversation =
            conversation_open(chat, ndfc_as_text(ndfc_at(streams, i)), NULL);
        if (conversation)
            conversation->has_unasked = true;
    }
    ndfc_free(streams);
    for (conversation *each = chat->conversations; each; each = each->hh.next) {
        each->backlog = store_count_new(chat->store, each->id);
        each->chores = store_count_chores(chat->store, each->id);
        conversation_stir(each);
    }
    outbox_recover(chat);
    outbox_rouse(chat);
    retention_start(chat);
}

static void halt(chat *chat)
{
    chat->running = false;
    while (chat->conversations)
        conversation_free(chat->conversations);
    clock_cancel(chat->clock, &chat->stir_timer);
    clock_cancel(chat->clock, &chat->sweep_timer);
    clock_cancel(chat->clock, &chat->recovery_timer);
    store_cancel(chat->store, chat->recovery_waiter);
    chat->recovery_waiter = NULL;
}

static void recovered(void *context, const char *error)
{
    (void)error; /* a failure has cancelled this */
    chat *chat = context;
    chat->recovery_waiter = NULL;
    if (chat->started && !chat->draining)
        take_up(chat);
}

static void probe_store(void *context)
{
    chat *chat = context;
    chat->recovery_timer = NULL;
    ndfc_value *now = ndfc_int(clock_now_ms(chat->clock));
    store_save(chat->store, "host:probe", now);
    ndfc_free(now);
    save_identity(chat);
    chat->recovery_waiter = store_await(chat->store, recovered, chat);
}

/* Memory is now ahead of the file, so it is dropped, as in a crash. */
static void store_failed(void *context, const char *error)
{
    (void)error;
    chat *chat = context;
    int64_t now_us = clock_ticks_us(chat->clock);
    timer *probe = chat->recovery_timer; /* posts that keep failing must not put it off */
    chat->recovery_timer = NULL;
    halt(chat);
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

static void plugins_changed(void *context, bool shapes_sessions)
{
    chat *chat = context;
    chat->epoch += shapes_sessions;
    if (chat->running)
        outbox_rouse(chat);
}

chat *chat_new(const chat_setup *setup)
{
    chat *chat = ndfc_alloc(sizeof *chat);
    *chat = (struct chat){setup->config, setup->clock, setup->store,
                          setup->hooks,  setup->model, setup->seed};
    chat->start_ms = clock_now_ms(chat->clock);
    chat->clock_offset_ms = clock_offset_ms(chat, chat->start_ms);
    chat->epoch = chat->start_ms * 1000; /* unlike any of an earlier run */
    store_on_failure(chat->store, store_failed, chat);
    hooks_on_change(chat->hooks, plugins_changed, chat);
    load_identity(chat);
    save_identity(chat);
    store_hurry(chat->store);
    return chat;
}

void chat_start(chat *chat)
{
    chat->started = true;
    if (!chat->recovery_timer && !chat->recovery_waiter && !chat->draining)
        take_up(chat);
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
    for (const conversation *each = chat->conversations; each; each = each->hh.next)
        if (outbox_is_sending(each) || (each->turn && each->turn->stored_running))
            return;
    clock_arm(chat->clock, &chat->drain_timer, 0, report_drained, chat);
}

void chat_drain(chat *chat, void (*drained)(void *context), void *context)
{
    chat->draining = true;
    chat->running = false;
    chat->drained = drained;
    chat->drained_context = context;
    chat_check_drained(chat);
}

void chat_free(chat *chat)
{
    if (!chat)
        return;
    store_on_failure(chat->store, NULL, NULL);
    hooks_on_change(chat->hooks, NULL, NULL);
    clock_cancel(chat->clock, &chat->drain_timer);
    chat->drained = NULL;
    halt(chat);
    store_commit(chat->store);
    while (chat->requests)
        request_refuse_for_now(chat->requests, "the host is stopping");
    free(chat->tag);
    free(chat);
}

void chat_reconfigure(chat *chat, const config *config)
{
    chat->config = config;
    chat->epoch++;
    for (conversation *each = chat->conversations; each; each = each->hh.next)
        conversation_stir(each);
}

ndfc_value *chat_status(chat *chat)
{
    int64_t active = 0;
    for (const conversation *each = chat->conversations; each; each = each->hh.next)
        active += each->turn || each->parked_turn;
    ndfc_value *status = ndfc_map();
    const char *error = store_error(chat->store);
    ndfc_set_take(status, "active", ndfc_int(active));
    ndfc_set_take(status, "store_error", error ? ndfc_text(error) : NULL);
    return status;
}
