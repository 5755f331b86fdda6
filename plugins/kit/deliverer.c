#include "plugins/kit/deliverer.h"

#include <stdlib.h>
#include <uthash.h>
#include <utlist.h>

#include "plugins/kit/backoff.h"
#include "plugins/kit/clock.h"
#include "plugins/kit/queue.h"

enum {
    MAX_IN_FLIGHT = 64,
    DEADLINE_MS = 300 * 1000,
    /* No piece starts later than this, so that its answer still comes within the deadline. */
    LAST_START_MS = DEADLINE_MS - 60 * 1000,
};

typedef struct bucket {
    char *name;
    kit_queue queue;
    UT_hash_handle hh;
} bucket;

/* One `deliver` call. */
typedef struct delivery {
    kit_piece piece; /* first, so that a piece can be cast to its delivery */
    kit_deliverer *deliverer;
    ndfc_call *call;
    ndfc_value *pieces;
    char *bucket;
    kit_rate rate;
    kit_backoff backoff;
    int64_t began;
    int64_t refilled_at; /* of its pace, once that was spent on the first piece */
    ndfc_timer *timer;   /* NULL while the adapter holds the piece */
    struct delivery *prev, *next;
} delivery;

struct kit_deliverer {
    ndfc_plugin *plugin;
    kit_send_piece *send;
    void *context;
    delivery *deliveries;
    bucket *buckets;
    size_t sweep_at;
};

kit_deliverer *kit_deliverer_new(ndfc_plugin *plugin, kit_send_piece *send, void *context)
{
    ndfc_manifest_take(plugin, "batch", ndfc_bool(false));
    ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(MAX_IN_FLIGHT));
    ndfc_manifest_take(plugin, "deliver_timeout_ms", ndfc_int(DEADLINE_MS));

    kit_deliverer *deliverer = ndfc_alloc(sizeof *deliverer);
    *deliverer = (kit_deliverer){.plugin = plugin, .send = send, .context = context};
    return deliverer;
}

/* Forgets the buckets that limit nothing after `time`. */
static void sweep_buckets(kit_deliverer *deliverer, int64_t time)
{
    bucket *bucket = deliverer->buckets;
    HASH_CLEAR(hh, deliverer->buckets);
    while (bucket) {
        struct bucket *next = bucket->hh.next;
        if (!kit_queue_is_idle(&bucket->queue, time)) {
            HASH_ADD_STR(deliverer->buckets, name, bucket);
        } else {
            kit_queue_clear(&bucket->queue);
            free(bucket->name);
            free(bucket);
        }
        bucket = next;
    }
    deliverer->sweep_at = 2 * (size_t)HASH_COUNT(deliverer->buckets) + MAX_IN_FLIGHT;
}

static kit_queue *queue_of(const delivery *delivery)
{
    kit_deliverer *deliverer = delivery->deliverer;
    bucket *bucket;
    HASH_FIND_STR(deliverer->buckets, delivery->bucket, bucket);
    if (bucket)
        return &bucket->queue;

    if (HASH_COUNT(deliverer->buckets) >= deliverer->sweep_at)
        sweep_buckets(deliverer, kit_now(deliverer->plugin));
    bucket = ndfc_alloc(sizeof *bucket);
    bucket->name = ndfc_strdup(delivery->bucket);
    HASH_ADD_STR(deliverer->buckets, name, bucket);
    return &bucket->queue;
}

static void finish(delivery *delivery, const char *status)
{
    ndfc_change_take(delivery->call, "status", ndfc_text(status));
    ndfc_success(delivery->call);
    DL_DELETE(delivery->deliverer->deliveries, delivery);
    ndfc_timer_cancel(delivery->timer);
    ndfc_free(delivery->pieces);
    free(delivery->bucket);
    free(delivery);
}

/* The current piece did not arrive. If an earlier one did, `failed` would have it sent again. */
static void give_up(delivery *delivery, const char *reason)
{
    if (delivery->piece.index > 0) {
        kit_piece_unknown(&delivery->piece, reason);
        return;
    }
    ndfc_change_take(delivery->call, "reason", ndfc_text(reason));
    finish(delivery, "failed");
}

static void send_piece(void *context)
{
    delivery *delivery = context;
    delivery->timer = NULL;
    delivery->piece.value = ndfc_at(delivery->pieces, delivery->piece.index);
    delivery->piece.text = ndfc_as_text(delivery->piece.value);
    delivery->deliverer->send(&delivery->piece);
}

/* Sends the first piece when the rate allows, or hands the reply back until its turn is near. */
static void begin(delivery *delivery)
{
    kit_queue *queue = queue_of(delivery);
    const char *stream_id = ndfc_get_text(delivery->piece.params, "stream_id");
    int64_t time = delivery->began;
    int64_t away =
        kit_queue_ask(queue, delivery->rate, stream_id, ndfc_count(delivery->pieces), time);
    if (away > 0) {
        ndfc_change_take(delivery->call, "retry_after_ms", ndfc_int(away));
        give_up(delivery, "waiting for the platform's rate limit");
        return;
    }
    int64_t wait = kit_pace_wait(&queue->pace, delivery->rate, time);
    kit_pace_spend(&queue->pace, delivery->rate, time + wait);
    delivery->refilled_at = queue->pace.refilled_at;
    if (wait > 0)
        delivery->timer = ndfc_after(delivery->deliverer->plugin, wait, send_piece, delivery);
    else
        send_piece(delivery);
}

/* Gives a later piece the next free time, at least `pause` from now, or gives up for `reason`. */
static void schedule(delivery *delivery, int64_t pause, const char *reason)
{
    kit_pace *pace = &queue_of(delivery)->pace;
    int64_t time = kit_now(delivery->deliverer->plugin);
    int64_t wait = pause + kit_pace_wait(pace, delivery->rate, time + pause);
    if (time + wait > delivery->began + LAST_START_MS) {
        give_up(delivery, reason);
        return;
    }
    kit_pace_spend(pace, delivery->rate, time + wait);
    delivery->timer = ndfc_after(delivery->deliverer->plugin, wait, send_piece, delivery);
}

static ndfc_value *without_blanks_take(ndfc_value *pieces)
{
    ndfc_value *kept = ndfc_list();
    for (size_t i = 0; i < ndfc_count(pieces); i++) {
        char *trimmed = ndfc_text_trim(ndfc_as_text(ndfc_at(pieces, i)));
        if (trimmed[0] || ndfc_type_of(ndfc_at(pieces, i)) == NDFC_TYPE_MAP)
            ndfc_push(kept, ndfc_at(pieces, i));
        free(trimmed);
    }
    ndfc_free(pieces);
    return kept;
}

ndfc_answer kit_deliver_take(kit_deliverer *deliverer, ndfc_call *call, const char *bucket,
                             kit_rate rate, ndfc_value *pieces)
{
    ndfc_answer answer = ndfc_defer(call);
    delivery *delivery = ndfc_alloc(sizeof *delivery);
    *delivery = (struct delivery){
        .piece = {.params = ndfc_params(call), .context = deliverer->context},
        .deliverer = deliverer,
        .call = call,
        .pieces = without_blanks_take(pieces),
        .bucket = ndfc_strdup(bucket),
        .rate = rate,
        .began = kit_now(deliverer->plugin),
    };
    DL_APPEND(deliverer->deliveries, delivery);

    if (ndfc_count(delivery->pieces) == 0)
        kit_piece_rejected(&delivery->piece, "the reply is blank");
    else
        begin(delivery);
    return answer;
}

void kit_piece_sent(kit_piece *piece, const char *message_id)
{
    delivery *delivery = (struct delivery *)piece;
    if (piece->index == 0 && message_id)
        ndfc_change_take(delivery->call, "message_id", ndfc_text(message_id));

    kit_backoff_reset(&delivery->backoff);
    if (++piece->index == ndfc_count(delivery->pieces))
        finish(delivery, "sent");
    else
        schedule(delivery, 0, "the rest would take too long at the platform's rate limit");
}

void kit_piece_failed(kit_piece *piece, int64_t retry_after_ms, const char *reason)
{
    delivery *delivery = (struct delivery *)piece;
    kit_pace *pace = &queue_of(delivery)->pace;
    int64_t hold = kit_retry_after(retry_after_ms);
    if (hold > 0)
        kit_pace_hold(pace, kit_now(delivery->deliverer->plugin) + hold);

    if (piece->index > 0) {
        schedule(delivery, kit_backoff_next(&delivery->backoff), reason);
        return;
    }
    /* Without a hold its time is free again, so no queue forms while a platform is out of reach. */
    if (hold > 0)
        ndfc_change_take(delivery->call, "retry_after_ms", ndfc_int(hold));
    else if (pace->refilled_at == delivery->refilled_at)
        pace->refilled_at -= delivery->rate.interval_ms;
    give_up(delivery, reason);
}

void kit_piece_rejected(kit_piece *piece, const char *reason)
{
    delivery *delivery = (struct delivery *)piece;
    ndfc_change_take(delivery->call, "permanent", ndfc_bool(piece->index == 0));
    give_up(delivery, reason);
}

void kit_piece_unknown(kit_piece *piece, const char *reason)
{
    delivery *delivery = (struct delivery *)piece;
    ndfc_change_take(delivery->call, "reason",
                     piece->index == 0
                         ? ndfc_text(reason)
                         : ndfc_textf("%zu of %zu pieces arrived, then: %s", piece->index,
                                      ndfc_count(delivery->pieces), reason));
    finish(delivery, "unknown");
}

void kit_deliverer_free(kit_deliverer *deliverer)
{
    if (!deliverer)
        return;

    delivery *delivery, *next;
    DL_FOREACH_SAFE (deliverer->deliveries, delivery, next) {
        if (delivery->timer)
            give_up(delivery, "the adapter stopped");
        else
            kit_piece_unknown(&delivery->piece, "the adapter stopped while it was sending");
    }
    sweep_buckets(deliverer, INT64_MAX);
    free(deliverer);
}
