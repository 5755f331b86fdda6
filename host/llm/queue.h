/* A fair queue: lanes take turns, and within a lane the oldest goes first. One conversation or
 * plugin with thousands waiting thus delays each of the others by one place. */
#ifndef HOST_LLM_QUEUE_H
#define HOST_LLM_QUEUE_H

#include <stddef.h>

/* Put one in whatever is to wait. */
typedef struct queue_item {
    struct queue_lane *lane; /* NULL while it is in no queue */
    struct queue_item *prev, *next;
} queue_item;

/* Start from {0}. An empty one holds no memory. */
typedef struct queue {
    struct queue_lane *by_name;
    struct queue_lane *turns;
    size_t count;
} queue;

void queue_push(queue *queue, const char *lane_name, queue_item *item);
queue_item *queue_pop(queue *queue); /* NULL if empty */
void queue_remove(queue *queue, queue_item *item);

#endif
