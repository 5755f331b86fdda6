/* When a reminder is due, from the arguments that a model wrote. Times are Unix seconds, and local
 * times are in the process's zone. */
#ifndef PLUGINS_REMINDERS_WHEN_H
#define PLUGINS_REMINDERS_WHEN_H

#include <ndfc/value.h>

typedef struct when {
    double due;
    double minutes;   /* the delay, if that is how it was given */
    const char *cron; /* "" for once; it belongs to the arguments */

    const char *refusal; /* the key of the phrase that says why there is no such time, or NULL */
    ndfc_error detail;
} when;

/* `args` must have one of `minutes`, `at` and `cron`. Empty ones and 0 count as absent. */
when when_read(const ndfc_value *args, double now, int64_t least_minutes);

/* Such as "2027-01-15 09:00 Friday", in the words of this language. */
ndfc_value *when_show(const ndfc_value *language, double time);

#endif
