#include "llm/queue.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/memory.h>
#include <uthash.h>
#include <utlist.h>

typedef struct queue_flow {
    queue_item *items;
    struct queue_flow *prev, *next;
    UT_hash_handle hh;
    char name[];
} queue_flow;

void queue_push(queue *queue, const char *flow_name, queue_item *item)
{
    size_t size = strlen(flow_name);
    queue_flow *flow = NULL;
    HASH_FIND(hh, queue->by_name, flow_name, size, flow);
    if (!flow) {
        flow = ndfc_alloc(sizeof *flow + size + 1);
        memcpy(flow->name, flow_name, size + 1);
        HASH_ADD_KEYPTR(hh, queue->by_name, flow->name, size, flow);
        DL_APPEND(queue->round_robin, flow);
    }
    item->flow = flow;
    DL_APPEND(flow->items, item);
    queue->count++;
}

void queue_remove(queue *queue, queue_item *item)
{
    queue_flow *flow = item->flow;
    item->flow = NULL;
    DL_DELETE(flow->items, item);
    queue->count--;
    if (flow->items)
        return;
    DL_DELETE(queue->round_robin, flow);
    HASH_DELETE(hh, queue->by_name, flow);
    free(flow);
}

queue_item *queue_pop(queue *queue)
{
    queue_flow *flow = queue->round_robin;
    if (!flow)
        return NULL;
    DL_DELETE(queue->round_robin, flow);
    DL_APPEND(queue->round_robin, flow);
    queue_item *item = flow->items;
    queue_remove(queue, item);
    return item;
}
