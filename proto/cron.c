#include "proto/cron.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum {
    MINUTE = 60,
    DAY_MINUTES = 24 * 60,
    DAY = DAY_MINUTES * MINUTE,
    FIELD_COUNT = 5,
    NAME_SIZE = 3,
    MAX_SIZE = 512,
    ALL_HOURS = (1 << 24) - 1,
};

static bool has(uint64_t bits, int value)
{
    return (bits >> value) & 1;
}

/* Parsing */

typedef struct field {
    const char *title;
    int least, most;
    const char *names; /* three letters for each value, from the least */
} field;

static const field fields[FIELD_COUNT] = {
    {"minute", 0, 59, ""},
    {"hour", 0, 23, ""},
    {"day of the month", 1, 31, ""},
    {"month", 1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    {"day of the week", 0, 7, "sunmontuewedthufrisat"},
};

/* These two move *text past what they read, and give -1 if it is not there. */
static long read_number(char **text)
{
    return isdigit((unsigned char)**text) ? strtol(*text, text, 10) : -1;
}

static long read_value(const field *field, char **text)
{
    for (const char *name = field->names; *name; name += NAME_SIZE) {
        if (strncasecmp(*text, name, NAME_SIZE) == 0) {
            *text += NAME_SIZE;
            return field->least + (name - field->names) / NAME_SIZE;
        }
    }
    long value = read_number(text);
    return value >= field->least && value <= field->most ? value : -1;
}

static bool skip(char **text, char sign)
{
    bool is_there = **text == sign;
    *text += is_there;
    return is_there;
}

/* One item of a list. A value with a step, as in `5/15`, runs to the end of the field. */
static bool parse_item(const field *field, char *item, uint64_t *bits, ndfc_error *error)
{
    char *rest = item;
    long first = field->least;
    long last = field->most;
    if (!skip(&rest, '*')) {
        first = read_value(field, &rest);
        if (skip(&rest, '-'))
            last = read_value(field, &rest);
        else if (*rest != '/')
            last = first;
    }
    long step = skip(&rest, '/') ? read_number(&rest) : 1;
    if (first < 0 || last < 0 || *rest)
        return ndfc_fail(error,
                         "the %s \"%.40s\" is not *, a value from %d to %d%s, or a range of those",
                         field->title, item, field->least, field->most,
                         *field->names ? " or its three-letter name" : "");
    if (field->most == 7 && first > 0 && last == 0) /* as in fri-sun */
        last = 7;
    if (first > last)
        return ndfc_fail(error, "the %s \"%.40s\" runs backwards", field->title, item);
    if (step < 1 || step > field->most + 1)
        return ndfc_fail(error, "the %s \"%.40s\" needs a step from 1 to %d", field->title, item,
                         field->most + 1);
    for (long value = first; value <= last; value += step)
        *bits |= (uint64_t)1 << value;
    return true;
}

/* Each date falls on each day of the week in some year, so only the month can rule it out. */
static bool can_match(const cron *cron)
{
    static const int lengths[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    for (int month = 1; month <= 12; month++)
        if (has(cron->months, month) && __builtin_ctzll(cron->days) <= lengths[month - 1])
            return true;
    return cron->either_day;
}

bool cron_parse(const char *text, cron *cron, ndfc_error *error)
{
    static const char spaces[] = " \t\r\n";
    char copy[MAX_SIZE + 1];
    char *words[FIELD_COUNT];
    char *rest = NULL;
    int count = 0;
    if (strlen(text) > MAX_SIZE)
        return ndfc_fail(error, "it is over the limit of %d bytes", MAX_SIZE);
    memcpy(copy, text, strlen(text) + 1);
    for (char *word = strtok_r(copy, spaces, &rest); word; word = strtok_r(NULL, spaces, &rest))
        words[count++ % FIELD_COUNT] = word;
    if (count != FIELD_COUNT)
        return ndfc_fail(error,
                         "it needs five fields (minute, hour, day of the month, month, day of the "
                         "week), and has %d",
                         count);

    *cron = (struct cron){.either_day = *words[2] != '*' && *words[4] != '*'};
    uint64_t *bits[] = {&cron->minutes, &cron->hours, &cron->days, &cron->months, &cron->weekdays};
    for (int i = 0; i < FIELD_COUNT; i++)
        while (words[i])
            if (!parse_item(&fields[i], strsep(&words[i], ","), bits[i], error))
                return false;
    cron->weekdays |= has(cron->weekdays, 7);
    return can_match(cron) || ndfc_fail(error, "none of its months has such a day");
}

/* Matching. A `wall` time is what a local clock shows, counted in seconds as if it were UTC. */

static bool matches_day(const cron *cron, int64_t day)
{
    time_t midnight = day * DAY;
    struct tm date;
    gmtime_r(&midnight, &date);
    bool by_date = has(cron->days, date.tm_mday);
    bool by_week = has(cron->weekdays, date.tm_wday);
    return has(cron->months, date.tm_mon + 1) &&
           (cron->either_day ? by_date || by_week : by_date && by_week);
}

static bool matches_minute(const cron *cron, int minute)
{
    return has(cron->hours, minute / 60 % 24) && has(cron->minutes, minute % 60);
}

static int64_t next_wall(const cron *cron, int64_t after)
{
    int64_t first = after / MINUTE + 1;
    int minute = (int)(first % DAY_MINUTES);
    for (int64_t day = first / DAY_MINUTES;; day++, minute = 0) {
        if (!matches_day(cron, day))
            continue;
        for (; minute < DAY_MINUTES; minute++)
            if (matches_minute(cron, minute))
                return (day * DAY_MINUTES + minute) * MINUTE;
    }
}

int64_t cron_utc_offset(int64_t time)
{
    time_t moment = time;
    struct tm local;
    return localtime_r(&moment, &local) ? local.tm_gmtoff : 0;
}

/* The first second of the new offset, where the clocks change between these two times. */
static int64_t find_change(int64_t before, int64_t after)
{
    int64_t old_offset = cron_utc_offset(before);
    while (after - before > 1) {
        int64_t middle = before + (after - before) / 2;
        if (cron_utc_offset(middle) == old_offset)
            before = middle;
        else
            after = middle;
    }
    return after;
}

/* The latest wall time that has been shown. It is ahead of the present one in a repeated hour. */
static int64_t latest_wall(int64_t time)
{
    int64_t wall = time + cron_utc_offset(time);
    int64_t old_offset = cron_utc_offset(time - DAY);
    if (old_offset <= cron_utc_offset(time))
        return wall;
    int64_t before_change = find_change(time - DAY, time) - 1 + old_offset;
    return before_change > wall ? before_change : wall;
}

/* It goes on by at most a day at a time, so that it meets each change of the clocks. */
int64_t cron_next(const cron *cron, int64_t after)
{
    bool is_hourly = cron->hours == ALL_HOURS;
    int64_t offset = cron_utc_offset(after);
    int64_t wall = next_wall(cron, is_hourly ? after + offset : latest_wall(after));
    for (int64_t time = after;;) {
        int64_t match = wall - offset;
        int64_t ahead = match < time + DAY ? match : time + DAY;
        if (cron_utc_offset(ahead) == offset) {
            if (ahead == match)
                return match;
            time = ahead;
            continue;
        }
        time = find_change(time, ahead);
        offset = cron_utc_offset(time);
        if (is_hourly)
            wall = next_wall(cron, time + offset - 1);
        if (wall - offset <= time)
            return time;
    }
}

int cron_least_minutes(const cron *cron)
{
    int least = DAY_MINUTES;
    int last = -DAY_MINUTES;
    for (int minute = 0; minute < 2 * DAY_MINUTES; minute++) {
        if (!matches_minute(cron, minute))
            continue;
        least = minute - last < least ? minute - last : least;
        last = minute;
    }
    return least;
}
