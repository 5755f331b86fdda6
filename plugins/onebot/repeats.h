/* A client that is connected twice sends each notice twice, and a notice has no id. Two equal ones
 * may also both be real, such as two pokes within a second. So each connection's are counted: its
 * second poke repeats the second poke of another connection, and not its own first. */
#ifndef PLUGINS_ONEBOT_REPEATS_H
#define PLUGINS_ONEBOT_REPEATS_H

#include <ndfc/value.h>

enum {
    REPEATS_KEPT = 1024,
};

/* Start from {0}. */
typedef struct repeats {
    struct repeats_entry {
        uint64_t digest;
        int64_t connection;
        unsigned count;
    } recent[REPEATS_KEPT];
    size_t total;
} repeats;

/* An id for the event, to free(), or NULL if another connection has already sent it. */
char *repeats_name(repeats *self, int64_t connection, const ndfc_value *event);

#endif
