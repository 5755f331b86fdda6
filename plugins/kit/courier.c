#include "plugins/kit/courier.h"

#include <stdlib.h>
#include <uthash.h>
#include <utlist.h>
#include <uv.h>

#include "plugins/kit/backoff.h"

enum {
    MAX_IN_FLIGHT = 64,
    DEADLINE_MS = 300 * 1000,
    /* No piece starts later than this, so that its answer still comes within the deadline. */
    LAST_START_MS = DEADLINE_MS - 60 * 1000,
    /* A reply that would wait longer to begin waits in the outbox, where a crash cannot hurt it. */
    LONGEST_FIRST_WAIT_MS = 3000,
};

typedef struct lane {
    char *name;
    kit_pace pace;
    UT_hash_handle hh;
} lane;

/* One `deliver` call. */
typedef struct job {
    kit_piece piece; /* first, so that a piece leads back to its job */
    kit_courier *courier;
    ndfc_call *call;
    ndfc_value *pieces;
    char *lane;
    kit_rate rate;
    kit_backoff backoff;
    int64_t began;
    ndfc_timer *timer; /* NULL while the adapter holds the piece */
    struct job *prev, *next;
} job;

struct kit_courier {
    ndfc_plugin *plugin;
    kit_sender *send;
    void *context;
    job *jobs;
    lane *lanes;
    size_t sweep_at;
};

kit_courier *kit_courier_new(ndfc_plugin *plugin, kit_sender *send, void *context)
{
    ndfc_manifest_take(plugin, "batch", ndfc_bool(false));
    ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(MAX_IN_FLIGHT));
    ndfc_manifest_take(plugin, "deliver_timeout_ms", ndfc_int(DEADLINE_MS));

    kit_courier *courier = ndfc_alloc(sizeof *courier);
    *courier = (kit_courier){.plugin = plugin, .send = send, .context = context};
    return courier;
}

static int64_t now(const kit_courier *courier)
{
    return (int64_t)uv_now(ndfc_loop(courier->plugin));
}

/* Forgets the lanes that limit nothing after `time`. */
static void sweep_lanes(kit_courier *courier, int64_t time)
{
    lane *lane = courier->lanes;
    HASH_CLEAR(hh, courier->lanes);
    while (lane) {
        struct lane *next = lane->hh.next;
        if (lane->pace.rested_at > time || lane->pace.held_until > time) {
            HASH_ADD_STR(courier->lanes, name, lane);
        } else {
            free(lane->name);
            free(lane);
        }
        lane = next;
    }
    courier->sweep_at = 2 * (size_t)HASH_COUNT(courier->lanes) + MAX_IN_FLIGHT;
}

static kit_pace *pace_of(const job *job)
{
    kit_courier *courier = job->courier;
    lane *lane;
    HASH_FIND_STR(courier->lanes, job->lane, lane);
    if (lane)
        return &lane->pace;

    if (HASH_COUNT(courier->lanes) >= courier->sweep_at)
        sweep_lanes(courier, now(courier));
    lane = ndfc_alloc(sizeof *lane);
    lane->name = ndfc_strdup(job->lane);
    HASH_ADD_STR(courier->lanes, name, lane);
    return &lane->pace;
}

static void finish(job *job, const char *status)
{
    ndfc_change_take(job->call, "status", ndfc_text(status));
    ndfc_success(job->call);
    DL_DELETE(job->courier->jobs, job);
    ndfc_timer_cancel(job->timer);
    ndfc_free(job->pieces);
    free(job->lane);
    free(job);
}

/* The current piece did not arrive. Once an earlier one has, `failed` would repeat it. */
static void give_up(job *job, const char *reason)
{
    if (job->piece.index > 0) {
        kit_piece_unknown(&job->piece, reason);
        return;
    }
    ndfc_change_take(job->call, "reason", ndfc_text(reason));
    finish(job, "failed");
}

static void send_piece(void *context)
{
    job *job = context;
    job->timer = NULL;
    job->piece.text = ndfc_as_text(ndfc_at(job->pieces, job->piece.index));
    job->courier->send(&job->piece);
}

/* Books the lane's next free moment, at least `pause` from now, or gives up for `reason`. */
static void schedule(job *job, int64_t pause, const char *reason)
{
    kit_pace *pace = pace_of(job);
    int64_t time = now(job->courier);
    int64_t wait = pause + kit_pace_wait(pace, job->rate, time + pause);

    if (job->piece.index == 0 && wait > LONGEST_FIRST_WAIT_MS) {
        ndfc_change_take(job->call, "retry_after_ms", ndfc_int(wait));
        give_up(job, reason);
    } else if (time + wait > job->began + LAST_START_MS) {
        give_up(job, reason);
    } else {
        kit_pace_spend(pace, job->rate, time + wait);
        job->timer = ndfc_after(job->courier->plugin, wait, send_piece, job);
    }
}

static ndfc_value *without_blanks_take(ndfc_value *pieces)
{
    ndfc_value *kept = ndfc_list();
    for (size_t i = 0; i < ndfc_count(pieces); i++) {
        char *trimmed = ndfc_text_trim(ndfc_as_text(ndfc_at(pieces, i)));
        if (trimmed[0])
            ndfc_push(kept, ndfc_at(pieces, i));
        free(trimmed);
    }
    ndfc_free(pieces);
    return kept;
}

ndfc_answer kit_courier_deliver_take(kit_courier *courier, ndfc_call *call, const char *lane,
                                     kit_rate rate, ndfc_value *pieces)
{
    ndfc_answer answer = ndfc_defer(call);
    job *job = ndfc_alloc(sizeof *job);
    *job = (struct job){
        .piece = {.params = ndfc_params(call), .context = courier->context},
        .courier = courier,
        .call = call,
        .pieces = without_blanks_take(pieces),
        .lane = ndfc_strdup(lane),
        .rate = rate,
        .began = now(courier),
    };
    DL_APPEND(courier->jobs, job);

    if (ndfc_count(job->pieces) == 0)
        kit_piece_rejected(&job->piece, "the reply is blank");
    else
        schedule(job, 0, "waiting for the platform's rate limit");
    return answer;
}

void kit_piece_sent(kit_piece *piece, const char *message_id)
{
    job *job = (struct job *)piece;
    if (piece->index == 0 && message_id)
        ndfc_change_take(job->call, "message_id", ndfc_text(message_id));

    kit_backoff_reset(&job->backoff);
    if (++piece->index == ndfc_count(job->pieces))
        finish(job, "sent");
    else
        schedule(job, 0, "the rest would take too long at the platform's rate limit");
}

void kit_piece_failed(kit_piece *piece, int64_t retry_after_ms, const char *reason)
{
    job *job = (struct job *)piece;
    int64_t hold = kit_retry_after(retry_after_ms);
    if (hold > 0)
        kit_pace_hold(pace_of(job), now(job->courier) + hold);

    if (piece->index > 0) {
        schedule(job, kit_backoff_next(&job->backoff), reason);
        return;
    }
    if (hold > 0)
        ndfc_change_take(job->call, "retry_after_ms", ndfc_int(hold));
    give_up(job, reason);
}

void kit_piece_rejected(kit_piece *piece, const char *reason)
{
    job *job = (struct job *)piece;
    ndfc_change_take(job->call, "permanent", ndfc_bool(piece->index == 0));
    give_up(job, reason);
}

void kit_piece_unknown(kit_piece *piece, const char *reason)
{
    job *job = (struct job *)piece;
    ndfc_change_take(job->call, "reason",
                     piece->index == 0 ? ndfc_text(reason)
                                       : ndfc_textf("%zu of %zu pieces arrived, then: %s",
                                                    piece->index, ndfc_count(job->pieces), reason));
    finish(job, "unknown");
}

void kit_courier_free(kit_courier *courier)
{
    if (!courier)
        return;

    job *job, *next;
    DL_FOREACH_SAFE (courier->jobs, job, next) {
        if (job->timer)
            give_up(job, "the adapter stopped");
        else
            kit_piece_unknown(&job->piece, "the adapter stopped while it was sending");
    }
    sweep_lanes(courier, INT64_MAX);
    free(courier);
}
