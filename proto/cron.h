/* The five time fields of crontab(5), read in the process's time zone.
 *
 * When the clocks change, a time that is skipped matches once, at the moment of the change, and one
 * that is repeated matches the first time only. An expression for every hour of the day goes by the
 * time that really passes. */
#ifndef PROTO_CRON_H
#define PROTO_CRON_H

#include <stdint.h>

#include <ndfc/memory.h>

/* Each field has a bit for each value that it allows. Sunday is 0. */
typedef struct cron {
    uint64_t minutes, hours, days, months, weekdays;
    bool either_day; /* Neither field for the day starts with `*`, so one of them is enough. */
} cron;

/* It refuses an expression that can never match. */
bool cron_parse(const char *text, cron *cron, ndfc_error *error);

/* The first match after this time. Both are Unix seconds. */
int64_t cron_next(const cron *cron, int64_t after);

/* The fewest minutes between two of its times of day, also across midnight. */
int cron_least_minutes(const cron *cron);

/* How many seconds the local time is then ahead of UTC. */
int64_t cron_utc_offset(int64_t time);

#endif
