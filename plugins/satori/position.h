/* How far the server's events have been read, by their `sn`.
 *
 * Numbers may have gaps, so a gap alone shows no loss. But after a connection is made, a server may
 * send new events among the old ones that it repeats. Until that has settled, the position moves
 * only from one number to the next. */
#ifndef PLUGINS_SATORI_POSITION_H
#define PLUGINS_SATORI_POSITION_H

#include <stdbool.h>
#include <stdint.h>

typedef struct position {
    int64_t read;    /* no event up to this one is still to come; -1 before the first connection */
    int64_t highest; /* of those that have come */
    int64_t resumed; /* where this connection began, or -1 */
    bool is_settled;
    bool is_busy; /* it has connected, or got an old event, since the last tick */
} position;

void position_connect(position *self);

/* True if the number shows that the server has begun to count anew. `read` is then 0. */
bool position_see(position *self, int64_t number);

/* Call it every few seconds. */
void position_tick(position *self);

#endif
