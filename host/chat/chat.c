/* Wires the folders together, and starts and stops them. */
#include "chat/chat.h"

#include <stdlib.h>

#include "chat/command/call.h"
#include "chat/command/known.h"
#include "chat/conversation/conversation.h"
#include "chat/conversation/date.h"
#include "chat/conversation/notification.h"
#include "chat/conversation/recovery.h"
#include "chat/conversation/schedule.h"
#include "chat/erasure/eraser.h"
#include "chat/erasure/telling.h"
#include "chat/inbox/intake.h"
#include "chat/meaning/embedder.h"
#include "chat/methods/methods.h"
#include "chat/outbox/delivery.h"
#include "chat/outbox/resume.h"
#include "chat/outbox/send.h"
#include "chat/prompt/summary_call.h"
#include "chat/timers/firing.h"
#include "chat/timers/timers.h"
#include "chat/turn/turn.h"

static const chat_callbacks callbacks = {
    .begin = {[LANE_INTAKE] = intake_begin,
              [LANE_TURN] = turn_begin,
              [LANE_TIMER] = firing_replay,
              [LANE_DELIVERY] = send_begin,
              [LANE_COMMAND] = command_begin},
    .advance_summary = summary_advance,
    .advance_outbox = delivery_advance,
    .cancel_delivery = delivery_cancel,
    .recover_outbox = deliveries_recover,
    .start_timers = timers_start,
    .stop_timers = timers_stop,
    .start_eraser = eraser_start,
    .stop_eraser = eraser_stop,
    .start_embedder = embedder_start,
    .stop_embedder = embedder_stop,
    .answer_settlers = methods_answer_settlers,
    .answer_erasers = methods_answer_erasers,
    .forget_requests = methods_forget_completions,
    .note_arrival = methods_overtake_gate,
};

static void plugins_changed(void *context, hooks_change change, const char *platform)
{
    chat *chat = context;
    if (change == HOOKS_SESSIONS_CHANGED) {
        chat->epoch++;
    } else if (change == HOOKS_MEMBERS_CHANGED) {
        known_commands_update(chat);
        telling_reconsider(chat);
        timers_reconsider(chat);
    } else if (chat->running) {
        deliveries_retry(chat, platform, change == HOOKS_ADAPTER_RECONNECTED);
    }
}

chat *chat_new(const chat_setup *setup)
{
    chat *chat = ndfc_alloc(sizeof *chat);
    *chat = (struct chat){setup->config, setup->clock, setup->store, setup->hooks,
                          setup->model,  setup->seed,  &callbacks};
    chat->troubles = setup->troubles;
    chat->files = setup->files;
    store_on_failure(chat->store, chat_store_failed, chat);
    hooks_on_change(chat->hooks, plugins_changed, chat);
    chat_note_start(chat);
    known_commands_load(chat);
    chat->epoch = chat->start_ms * 1000; /* No earlier host can have counted up to this. */
    store_hurry(chat->store);
    return chat;
}

void chat_start(chat *chat)
{
    chat->started = true;
    if (!chat->recovery_timer && !chat->recovery_waiter && !chat->draining)
        chat_recover(chat);
}

void chat_drain(chat *chat, void (*drained)(void *context), void *context)
{
    chat->draining = true;
    chat->running = false;
    chat->drained = drained;
    chat->drained_context = context;
    chat_check_drained(chat);
}

void chat_stop(chat *chat)
{
    hooks_on_change(chat->hooks, NULL, NULL);
    clock_cancel(chat->clock, &chat->drain_timer);
    clock_cancel(chat->clock, &chat->unsent_timer);
    chat->drained = NULL;
    chat->stopped = true;
    chat_halt(chat);
    notifications_cancel_for_nobody(chat);
    store_commit(chat->store);
    while (chat->requests)
        request_refuse_for_now(chat->requests, "the host is stopping");
}

void chat_free(chat *chat)
{
    if (!chat)
        return;
    store_on_failure(chat->store, NULL, NULL);
    chat_stop(chat);
    ndfc_free(chat->known_commands);
    free(chat->tag);
    free(chat);
}

void chat_reconfigure(chat *chat, const config *config)
{
    chat->config = config;
    timers_reconfigure(chat);
    embedder_stop(chat);
    if (chat->running)
        embedder_start(chat);
    chat->epoch++;
    for (conversation *each = chat->conversations; each; each = each->hh.next) {
        each->settings = config_chat(config, each->stream);
        conversation_schedule(each);
    }
}

void chat_announce_troubles(chat *chat)
{
    ndfc_value *params = NDFC_MAP({FIELD_TROUBLES, ndfc_share(troubles_list(chat->troubles))},
                                  {FIELD_DROPPED, troubles_take_dropped(chat->troubles)});
    if (hooks_want(chat->hooks, EVENT_ON_TROUBLE))
        notification_send_for_nobody_take(chat, EVENT_ON_TROUBLE, params);
    else
        ndfc_free(params);
}

ndfc_value *chat_status(chat *chat)
{
    int64_t active = 0;
    for (const conversation *each = chat->conversations; each; each = each->hh.next)
        active += each->runs[LANE_TURN] || each->parked_turn;
    ndfc_value *status = ndfc_map();
    const char *error = store_error(chat->store);
    ndfc_set_take(status, "active", ndfc_int(active));
    ndfc_set_take(status, "store_error", error ? ndfc_text(error) : NULL);
    ndfc_set_take(status, "vectors", embedder_status(chat));
    return status;
}
