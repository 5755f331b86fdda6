/* When recurring timers are due. Those times are worked out again if the time zone has changed, or
 * if the date has been set back by so much that it must have been wrong. */
#ifndef HOST_CHAT_TIMERS_CALENDAR_H
#define HOST_CHAT_TIMERS_CALENDAR_H

#include "store/store.h"

/* Start from {0}. */
typedef struct calendar {
    int64_t zone; /* a digest of the present one's rules; 0 until it is needed */

    /* As stored: the zone in which the times were worked out, and about the latest date seen. */
    int64_t stored_zone;
    int64_t stored_ms;

    bool is_revising;
    int64_t revised_id; /* the last timer that the revision has come to */
} calendar;

/* The first time after this one; or 0 if the expression is not valid. */
int64_t calendar_next_ms(const char *expression, int64_t after_ms);

void calendar_doubt_zone(calendar *calendar);

/* Does a small piece of a revision if one is called for, and returns whether more is left. */
bool calendar_revise(calendar *calendar, store *store, int64_t now_ms);

#endif
