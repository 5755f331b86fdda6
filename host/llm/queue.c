#include "llm/queue.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/memory.h>
#include <uthash.h>
#include <utlist.h>

typedef struct queue_lane {
    queue_item *items;
    struct queue_lane *prev, *next;
    UT_hash_handle hh;
    char name[];
} queue_lane;

void queue_push(queue *queue, const char *lane_name, queue_item *item)
{
    size_t size = strlen(lane_name);
    queue_lane *lane = NULL;
    HASH_FIND(hh, queue->by_name, lane_name, size, lane);
    if (!lane) {
        lane = ndfc_alloc(sizeof *lane + size + 1);
        memcpy(lane->name, lane_name, size + 1);
        HASH_ADD_KEYPTR(hh, queue->by_name, lane->name, size, lane);
        DL_APPEND(queue->turns, lane);
    }
    item->lane = lane;
    DL_APPEND(lane->items, item);
    queue->count++;
}

void queue_remove(queue *queue, queue_item *item)
{
    queue_lane *lane = item->lane;
    item->lane = NULL;
    DL_DELETE(lane->items, item);
    queue->count--;
    if (lane->items)
        return;
    DL_DELETE(queue->turns, lane);
    HASH_DELETE(hh, queue->by_name, lane);
    free(lane);
}

queue_item *queue_pop(queue *queue)
{
    queue_lane *lane = queue->turns;
    if (!lane)
        return NULL;
    DL_DELETE(queue->turns, lane);
    DL_APPEND(queue->turns, lane);
    queue_item *item = lane->items;
    queue_remove(queue, item);
    return item;
}
