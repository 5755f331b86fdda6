/* How long to wait before trying again: 250 ms, doubling up to 30 s. Start from {0}. */
#ifndef PLUGINS_KIT_BACKOFF_H
#define PLUGINS_KIT_BACKOFF_H

#include <stdint.h>

typedef struct kit_backoff {
    int64_t last_ms;
} kit_backoff;

int64_t kit_backoff_next(kit_backoff *backoff); /* after a failure; in milliseconds */
void kit_backoff_reset(kit_backoff *backoff);   /* after a success */

/* The wait that a server asked for, or 0 if that is over a day and so taken for a mistake. */
int64_t kit_retry_after(int64_t asked_ms);

#endif
