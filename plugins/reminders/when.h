/* When a reminder is due, from what a model wrote. Times are Unix seconds, and local
 * times are in the process's zone. */
#ifndef PLUGINS_REMINDERS_WHEN_H
#define PLUGINS_REMINDERS_WHEN_H

#include <ndfc/value.h>

typedef struct when {
    double due;
    double minutes; /* the delay, if that is how it was given */
    char cron[128]; /* "" for once */

    const char *refusal; /* the key of the phrase that says why there is no such time, or NULL */
    ndfc_error detail;
} when;

/* Reads a delay, a local time, a daily time or a cron expression. They share one argument of the
 * tool because a small model fills in every argument that it is offered. */
when when_read(const char *given, double now, int64_t least_minutes);

/* Such as "2027-01-15 09:00 Friday", in the words of this language. */
ndfc_value *when_show(const ndfc_value *language, double time);

#endif
