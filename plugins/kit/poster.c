#include "plugins/kit/poster.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>
#include <utlist.h>

#include "plugins/kit/backoff.h"

enum {
    FINISHING_RETRY_MS = 50,
    ROOM_TO_RESUME = 100,
};

typedef struct queue queue;

struct kit_place {
    queue *queue;
    bool is_filled;
    const char *method;
    ndfc_value *params;
    kit_place_news *is_first;
    kit_place_news *is_answered;
    void *context;
    kit_place *prev, *next;
};

/* One conversation's places. Only the first is ever with the host, so none overtakes a retry. */
struct queue {
    kit_poster *poster;
    char *stream_id;
    kit_place *places;
    kit_backoff backoff;
    ndfc_timer *retry;
    UT_hash_handle hh;
};

struct kit_poster {
    ndfc_plugin *plugin;
    queue *queues;
    size_t waiting;
    bool is_finishing;
    void (*drained)(void *context);
    void *context;
    bool is_full;
    void (*pause)(void *context, bool is_paused);
    void *pause_context;
};

kit_poster *kit_poster_new(ndfc_plugin *plugin)
{
    kit_poster *poster = ndfc_alloc(sizeof *poster);
    poster->plugin = plugin;
    return poster;
}

static void notify_if_drained(kit_poster *poster)
{
    if (poster->waiting > 0)
        return;
    void (*drained)(void *context) = poster->drained;
    poster->drained = NULL;
    if (drained)
        drained(poster->context);
    if (poster->is_finishing)
        ndfc_leave(poster->plugin);
}

static void set_waiting(kit_poster *poster, size_t waiting)
{
    bool was_full = poster->is_full;
    poster->waiting = waiting;
    poster->is_full = waiting >= KIT_POSTER_FULL - (was_full ? ROOM_TO_RESUME : 0);
    if (poster->is_full != was_full && poster->pause)
        poster->pause(poster->pause_context, poster->is_full);
}

static void drop_first(queue *queue)
{
    kit_place *place = queue->places;
    DL_DELETE(queue->places, place);
    set_waiting(queue->poster, queue->poster->waiting - 1);
    ndfc_free(place->params);
    free(place);
}

static void queue_free(queue *queue)
{
    while (queue->places)
        drop_first(queue);
    ndfc_timer_cancel(queue->retry);
    free(queue->stream_id);
    free(queue);
}

static ndfc_asked answered;

static void advance(void *context)
{
    queue *queue = context;
    kit_poster *poster = queue->poster;
    queue->retry = NULL;
    while (queue->places && queue->places->is_filled && !queue->places->params)
        drop_first(queue);

    kit_place *first = queue->places;
    if (!first) {
        HASH_DEL(poster->queues, queue);
        queue_free(queue);
        notify_if_drained(poster);
    } else if (first->is_filled) {
        ndfc_ask_take(poster->plugin, first->method, ndfc_share(first->params), answered, queue);
    } else if (first->is_first) {
        kit_place_news *is_first = first->is_first;
        first->is_first = NULL;
        is_first(first->context);
    }
}

static void retry_after(queue *queue, int64_t milliseconds)
{
    ndfc_timer_cancel(queue->retry);
    queue->retry = ndfc_after(queue->poster->plugin, milliseconds, advance, queue);
}

static void answered(void *context, const ndfc_value *answer, const char *error)
{
    queue *queue = context;
    (void)answer;

    if (strcmp(ndfc_error_code(queue->poster->plugin), NDFC_CODE_AGAIN) == 0) {
        if (queue->backoff.last_ms == 0)
            ndfc_log("messages of %s are waiting: %s", queue->stream_id, error);
        int64_t pause_ms = kit_backoff_next(&queue->backoff);
        retry_after(queue, queue->poster->is_finishing ? FINISHING_RETRY_MS : pause_ms);
        return;
    }
    if (error)
        ndfc_log("the host did not take a message of %s: %s", queue->stream_id, error);
    kit_backoff_reset(&queue->backoff);
    if (queue->places->is_answered)
        queue->places->is_answered(queue->places->context);
    drop_first(queue);
    advance(queue);
}

kit_place *kit_poster_reserve(kit_poster *poster, const char *stream_id)
{
    queue *queue;
    HASH_FIND_STR(poster->queues, stream_id, queue);
    if (!queue) {
        queue = ndfc_alloc(sizeof *queue);
        queue->poster = poster;
        queue->stream_id = ndfc_strdup(stream_id);
        HASH_ADD_STR(poster->queues, stream_id, queue);
    }

    kit_place *place = ndfc_alloc(sizeof *place);
    place->queue = queue;
    DL_APPEND(queue->places, place);
    set_waiting(poster, poster->waiting + 1);
    return place;
}

void kit_place_fill_take(kit_place *place, const char *method, ndfc_value *params)
{
    place->is_filled = true;
    place->method = method;
    place->params = params;
    if (place == place->queue->places)
        advance(place->queue);
}

void kit_place_watch(kit_place *place, kit_place_news *is_first, kit_place_news *is_answered,
                     void *context)
{
    place->is_first = is_first;
    place->is_answered = is_answered;
    place->context = context;
    if (is_first && place == place->queue->places)
        advance(place->queue);
}

void kit_post_take(kit_poster *poster, const char *method, ndfc_value *params)
{
    kit_place *place = kit_poster_reserve(poster, ndfc_get_text(params, "stream_id"));
    kit_place_fill_take(place, method, params);
}

size_t kit_poster_waiting(const kit_poster *poster)
{
    return poster->waiting;
}

void kit_poster_when_drained(kit_poster *poster, void (*drained)(void *context), void *context)
{
    poster->drained = drained;
    poster->context = context;
    notify_if_drained(poster);
}

void kit_poster_on_full(kit_poster *poster, void (*pause)(void *context, bool is_paused),
                        void *context)
{
    poster->pause = pause;
    poster->pause_context = context;
}

void kit_poster_finish(kit_poster *poster)
{
    poster->is_finishing = true;
    for (queue *queue = poster->queues; queue; queue = queue->hh.next)
        if (queue->retry)
            retry_after(queue, 0);
    notify_if_drained(poster);
}

void kit_poster_free(kit_poster *poster)
{
    if (!poster)
        return;
    if (poster->is_finishing && poster->waiting > 0)
        ndfc_log("messages that may be lost, since the host did not confirm them in time: %zu",
                 poster->waiting);

    queue *queue = poster->queues;
    HASH_CLEAR(hh, poster->queues);
    while (queue) {
        struct queue *next = queue->hh.next;
        queue_free(queue);
        queue = next;
    }
    free(poster);
}
