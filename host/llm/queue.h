/* A fair queue with priorities. Items belong to flows. The flows of one priority are served round
 * robin, each oldest first, so a conversation or plugin with thousands waiting delays each of the
 * others by one place. A priority that has been passed over 16 times gets one place. */
#ifndef HOST_LLM_QUEUE_H
#define HOST_LLM_QUEUE_H

#include <stddef.h>

#include "llm/model.h"

/* Embed one in each object that can wait, and set its priority. */
typedef struct queue_item {
    model_priority priority;
    struct queue_flow *flow; /* NULL while it is in no queue */
    struct queue_item *prev, *next;
} queue_item;

typedef struct queue_rank {
    struct queue_flow *by_name;
    struct queue_flow *round_robin;
    int passed_over;
} queue_rank;

/* Start from {0}. An empty one holds no memory. */
typedef struct queue {
    queue_rank ranks[MODEL_PRIORITY_ADDRESSED - MODEL_PRIORITY_BACKGROUND + 1]; /* highest first */
    size_t count;
} queue;

void queue_push(queue *queue, const char *flow_name, queue_item *item);
void queue_remove(queue *queue, queue_item *item);

/* The item whose turn it is, or NULL if the queue is empty. */
queue_item *queue_peek(const queue *queue);
queue_item *queue_pop(queue *queue);

#endif
