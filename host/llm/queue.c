#include "llm/queue.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/memory.h>
#include <uthash.h>
#include <utlist.h>

enum {
    MAX_PASSED_OVER = 16
};

typedef struct queue_flow {
    queue_item *items;
    struct queue_flow *prev, *next;
    UT_hash_handle hh;
    char name[];
} queue_flow;

static queue_rank *rank_of(queue *queue, const queue_item *item)
{
    return &queue->ranks[MODEL_PRIORITY_ADDRESSED - item->priority];
}

void queue_push(queue *queue, const char *flow_name, queue_item *item)
{
    queue_rank *rank = rank_of(queue, item);
    size_t size = strlen(flow_name);
    queue_flow *flow = NULL;
    HASH_FIND(hh, rank->by_name, flow_name, size, flow);
    if (!flow) {
        flow = ndfc_alloc(sizeof *flow + size + 1);
        memcpy(flow->name, flow_name, size + 1);
        HASH_ADD_KEYPTR(hh, rank->by_name, flow->name, size, flow);
        DL_APPEND(rank->round_robin, flow);
    }
    item->flow = flow;
    DL_APPEND(flow->items, item);
    queue->count++;
}

void queue_remove(queue *queue, queue_item *item)
{
    queue_rank *rank = rank_of(queue, item);
    queue_flow *flow = item->flow;
    item->flow = NULL;
    DL_DELETE(flow->items, item);
    queue->count--;
    if (flow->items)
        return;
    DL_DELETE(rank->round_robin, flow);
    HASH_DELETE(hh, rank->by_name, flow);
    free(flow);
    if (!rank->round_robin)
        rank->passed_over = 0;
}

queue_item *queue_peek(const queue *queue)
{
    queue_item *highest = NULL;
    for (size_t i = 0; i < NDFC_COUNT(queue->ranks); i++) {
        const queue_rank *rank = &queue->ranks[i];
        if (!rank->round_robin)
            continue;
        if (rank->passed_over >= MAX_PASSED_OVER)
            return rank->round_robin->items;
        highest = highest ? highest : rank->round_robin->items;
    }
    return highest;
}

queue_item *queue_pop(queue *queue)
{
    queue_item *item = queue_peek(queue);
    if (!item)
        return NULL;
    queue_rank *rank = rank_of(queue, item);
    rank->passed_over = 0;
    for (queue_rank *lower = rank + 1; lower < queue->ranks + NDFC_COUNT(queue->ranks); lower++)
        lower->passed_over += lower->round_robin != NULL;
    DL_DELETE(rank->round_robin, item->flow);
    DL_APPEND(rank->round_robin, item->flow);
    queue_remove(queue, item);
    return item;
}
