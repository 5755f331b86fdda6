/* A fair queue. Items belong to flows, which are served round robin, each oldest first. So a
 * conversation or plugin with thousands waiting delays each of the others by one place. */
#ifndef HOST_LLM_QUEUE_H
#define HOST_LLM_QUEUE_H

#include <stddef.h>

/* Embed one in each object that can wait. */
typedef struct queue_item {
    struct queue_flow *flow; /* NULL while it is in no queue */
    struct queue_item *prev, *next;
} queue_item;

/* Start from {0}. An empty one holds no memory. */
typedef struct queue {
    struct queue_flow *by_name;
    struct queue_flow *round_robin;
    size_t count;
} queue;

void queue_push(queue *queue, const char *flow_name, queue_item *item);
queue_item *queue_pop(queue *queue); /* NULL if empty */
void queue_remove(queue *queue, queue_item *item);

#endif
