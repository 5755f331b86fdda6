#include "plugins/kit/queue.h"

#include <stdlib.h>
#include <uthash.h>

#include <ndfc/memory.h>

enum {
    NEAR_MS = 3000,  /* a reply comes to the adapter this long before its turn */
    SLACK_MS = 1000, /* for one that comes back, since the two clocks do not agree exactly */
};

typedef struct kit_queue_place {
    char *stream_id;
    int64_t first; /* the number of its first piece */
    int64_t end;
    int64_t due; /* when it was told to come back */
    UT_hash_handle hh;
} place;

static void place_free(place *place)
{
    free(place->stream_id);
    free(place);
}

void kit_queue_clear(kit_queue *queue)
{
    place *each = queue->places;
    HASH_CLEAR(hh, queue->places);
    while (each) {
        place *next = each->hh.next;
        place_free(each);
        each = next;
    }
    queue->served = queue->joined;
}

bool kit_queue_is_idle(const kit_queue *queue, int64_t now)
{
    return queue->pace.refilled_at <= now && queue->pace.held_until <= now;
}

/* Milliseconds until the piece with this number may leave. */
static int64_t wait_of(const kit_queue *queue, kit_rate rate, int64_t number, int64_t now)
{
    int64_t ahead = number > queue->served ? number - queue->served : 0;
    return kit_pace_wait(&queue->pace, rate, now) + ahead * rate.interval_ms;
}

static int64_t join(kit_queue *queue, kit_rate rate, const char *stream_id, size_t pieces,
                    int64_t now)
{
    int64_t first = queue->joined;
    int64_t wait = wait_of(queue, rate, first, now);
    queue->joined += (int64_t)pieces;
    if (wait <= NEAR_MS) {
        queue->served = queue->joined;
        return 0;
    }
    place *own = ndfc_alloc(sizeof *own);
    *own = (place){ndfc_strdup(stream_id), first, queue->joined, now + wait - NEAR_MS};
    HASH_ADD_STR(queue->places, stream_id, own);
    return own->due - now;
}

int64_t kit_queue_ask(kit_queue *queue, kit_rate rate, const char *stream_id, size_t pieces,
                      int64_t now)
{
    place *own;
    HASH_FIND_STR(queue->places, stream_id, own);
    bool is_idle = kit_queue_is_idle(queue, now);
    if (is_idle && (!own || own->due > now + SLACK_MS)) {
        kit_queue_clear(queue);
        own = NULL;
    }
    if (!own)
        return join(queue, rate, stream_id, pieces, now);

    int64_t wait = is_idle ? 0 : wait_of(queue, rate, own->first, now);
    if (wait > NEAR_MS + SLACK_MS) {
        own->due = now + wait - NEAR_MS;
        return own->due - now;
    }
    if (queue->served < own->end)
        queue->served = own->end;
    HASH_DEL(queue->places, own);
    place_free(own);
    return 0;
}
