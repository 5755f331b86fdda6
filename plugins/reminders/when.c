#include "plugins/reminders/when.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <ndfc/text.h>

#include "proto/cron.h"

enum {
    LONGEST_SECONDS = 10 * 366 * 24 * 3600
};

/* Moves *text past what it has read. */
static bool read_format(const char **text, const char *format, struct tm *time)
{
    struct tm read = *time;
    const char *end = strptime(*text, format, &read);
    if (end) {
        *text = end;
        *time = read;
    }
    return end != NULL;
}

/* strptime takes 30 February. */
static bool is_date(struct tm time)
{
    struct tm date = {.tm_year = time.tm_year, .tm_mon = time.tm_mon, .tm_mday = time.tm_mday};
    return timegm(&date) != -1 && date.tm_mday == time.tm_mday;
}

static double instant_of(struct tm time, bool has_offset)
{
    long offset = time.tm_gmtoff;
    time.tm_isdst = -1;
    return (double)(has_offset ? timegm(&time) - offset : mktime(&time));
}

/* A time of day with no date is its next occurrence. NAN is for what cannot be read. */
static double read_time(const char *text, double now)
{
    time_t seconds = (time_t)now;
    struct tm time;
    localtime_r(&seconds, &time);
    time.tm_sec = 0;
    bool has_date =
        read_format(&text, " %Y-%m-%d", &time) || read_format(&text, " %Y/%m/%d", &time);
    text += has_date && *text == 'T';
    if (!read_format(&text, " %I:%M %p", &time) && !read_format(&text, " %I %p", &time) &&
        !read_format(&text, " %H:%M:%S", &time) && !read_format(&text, " %H:%M", &time))
        return NAN;
    if (*text == '.')
        text += 1 + strspn(text + 1, "0123456789");
    bool has_offset = read_format(&text, " %z", &time);
    if (text[strspn(text, " ")] || !is_date(time))
        return NAN;
    time.tm_mday += !has_date && instant_of(time, has_offset) <= now;
    return instant_of(time, has_offset);
}

static double read_minutes(const ndfc_value *given)
{
    if (ndfc_type_of(given) != NDFC_TYPE_TEXT)
        return ndfc_as_float(given);
    char *end = NULL;
    double minutes = strtod(ndfc_as_text(given), &end);
    return *end ? NAN : minutes;
}

static when read_cron(const char *text, double now, int64_t least_minutes)
{
    when when = {.cron = text};
    cron cron;
    if (!cron_parse(text, &cron, &when.detail))
        when.refusal = "bad_cron";
    else if (cron_least_minutes(&cron) < least_minutes)
        when.refusal = "too_often";
    else
        when.due = (double)cron_next(&cron, (int64_t)now);
    return when;
}

when when_read(const ndfc_value *args, double now, int64_t least_minutes)
{
    const char *at = ndfc_get_text(args, "at");
    const char *cron = ndfc_get_text(args, "cron");
    when when = {.minutes = read_minutes(ndfc_get(args, "minutes")), .cron = ""};
    if ((when.minutes != 0) + (*at != '\0') + (*cron != '\0') != 1) {
        when.refusal = "one_time";
        return when;
    }
    if (*cron)
        return read_cron(cron, now, least_minutes);
    when.due = *at ? read_time(at, now) : now + when.minutes * 60;
    if (isnan(when.due))
        when.refusal = "bad_time";
    else if (when.due <= now)
        when.refusal = "past";
    else if (when.due > now + LONGEST_SECONDS)
        when.refusal = "too_far";
    return when;
}

ndfc_value *when_show(const ndfc_value *language, double time)
{
    time_t seconds = (time_t)time;
    struct tm local = {0};
    char date[64];
    char weekday[sizeof "weekday_1"];
    localtime_r(&seconds, &local);
    strftime(date, sizeof date, "%Y-%m-%d %H:%M", &local);
    strftime(weekday, sizeof weekday, "weekday_%u", &local);
    return ndfc_textf("%s %s", date, ndfc_get_text(language, weekday));
}
