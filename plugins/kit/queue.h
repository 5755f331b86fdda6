/* The replies that wait for one rate limit, in the order in which they came.
 *
 * They wait in the host's outbox, where a crash cannot lose them. Each conversation has a numbered
 * place here and is told when to come back, so a reply takes two tries however long the queue is.
 * Nothing says that a reply has expired or was withdrawn. Its turn passes unused, and a queue that
 * is found standing still is forgotten. The caller gives the time. */
#ifndef PLUGINS_KIT_QUEUE_H
#define PLUGINS_KIT_QUEUE_H

#include <stdbool.h>
#include <stddef.h>

#include "plugins/kit/pace.h"

/* Start from {0}. */
typedef struct kit_queue {
    kit_pace pace;
    struct kit_queue_place *places;
    int64_t joined; /* in pieces, since the start */
    int64_t served;
} kit_queue;

/* Asks for the turn of a reply of so many pieces. Returns 0 if that is so near that the caller
 * should keep the reply and spend `pace` on it. Otherwise it returns the milliseconds after which
 * to ask again. */
int64_t kit_queue_ask(kit_queue *queue, kit_rate rate, const char *stream_id, size_t pieces,
                      int64_t now);

/* Whether its pace limits nothing at that time. */
bool kit_queue_is_idle(const kit_queue *queue, int64_t now);

void kit_queue_clear(kit_queue *queue); /* forgets the places, and keeps the pace */

#endif
