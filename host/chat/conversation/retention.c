#include "chat/conversation/retention.h"

#include <inttypes.h>

#include "base/log.h"
#include "chat/conversation/conversation.h"
#include "store/holds.h"

enum {
    SWEEP_EVERY_MS = 60 * MINUTE_MS,
    BETWEEN_PIECES_MS = 5,
};

int64_t retention_cut_off_ms(const chat *chat, double days)
{
    int64_t now_ms = clock_now_ms(chat->clock);
    return days > 0 ? now_ms - chat_duration_ms(days * 24 * 60 * 60, now_ms) : 0;
}

static void begin_sweep(void *context);

static void sweep_piece(void *context)
{
    chat *chat = context;
    chat->sweep_timer = NULL;
    if (store_sweep(chat->store, &chat->sweep)) {
        clock_arm(chat->clock, &chat->sweep_timer, BETWEEN_PIECES_MS, sweep_piece, chat);
        return;
    }
    if (chat->sweep.expired_replies)
        log_warning("%" PRId64 " replies have expired unsent", chat->sweep.expired_replies);
    clock_arm(chat->clock, &chat->sweep_timer, SWEEP_EVERY_MS, begin_sweep, chat);
}

/* A turn cannot go on without its tools, however long the model or the host has been down. */
static void hold_briefs(const chat *chat)
{
    for (conversation *each = chat->conversations; each; each = each->hh.next) {
        if (!each->session.brief || !(each->runs[LANE_TURN] || each->parked_turn))
            continue;
        store_hold_blob(chat->store, HOLDER_TURN, each->id, each->session.brief);
        each->may_hold_blobs = true;
    }
}

static void begin_sweep(void *context)
{
    chat *chat = context;
    const config *config = chat->config;
    /* A brief's last use is stored only once a day, and traces refer to it, so blobs get one more
     * day. */
    double days = config->host.keep_days;
    chat->sweep = (sweep){
        .queued_before_ms = retention_cut_off_ms(chat, config->reply.expire_minutes / (24 * 60)),
        .records_before_ms = retention_cut_off_ms(chat, days),
        .blobs_before_ms = retention_cut_off_ms(chat, days > 0 ? days + 1 : 0),
        .messages_before_ms = retention_cut_off_ms(chat, config->host.keep_history_days),
    };
    hold_briefs(chat);
    sweep_piece(chat);
}

void retention_start(chat *chat)
{
    clock_arm(chat->clock, &chat->sweep_timer, 0, begin_sweep, chat);
}
