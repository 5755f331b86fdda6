/* How far the server's events have been read, by their `sn`.
 *
 * Numbers may have gaps, so a gap alone shows no loss. But after a connection is made, a server may
 * send new events among the old ones that it repeats. Until that has settled, the position moves
 * only from one number to the next.
 *
 * A server that has restarted uses the same numbers again. The events' times and marks tell them
 * apart. */
#ifndef PLUGINS_SATORI_POSITION_H
#define PLUGINS_SATORI_POSITION_H

#include <ndfc/value.h>

enum {
    POSITION_SIGHTINGS = 128, /* more than the 100 events that satori-python keeps */
};

/* What is remembered of an event, to recognise it if the server sends it again. */
typedef struct sighting {
    int64_t number;
    int64_t time;
    int64_t mark; /* a hash of what the event is about, for events of the same time */
} sighting;

typedef struct position {
    int64_t read;    /* no event up to this one is still to come; -1 before the first connection */
    int64_t highest; /* of those that have come */
    int64_t resumed; /* `read` when this connection was made, or 0 after a restart */
    bool is_settled;
    bool is_busy; /* it has connected, or got an old event, since the last tick */
    sighting latest[POSITION_SIGHTINGS]; /* the oldest first; their numbers are not saved */
    size_t count;
} position;

/* What is saved is {sn, seen}, with [time, mark] for each sighting. */
ndfc_value *position_write(const position *self);
void position_load(position *self, const ndfc_value *saved);

sighting position_sight(const ndfc_value *event);

void position_connect(position *self);

/* Whether the event is from before this connection, and needs no reading. */
bool position_is_past(const position *self, sighting event);

/* For any other event. True if it shows that the server has begun to count anew. */
bool position_see(position *self, sighting event);

/* Call it every few seconds. */
void position_tick(position *self);

#endif
