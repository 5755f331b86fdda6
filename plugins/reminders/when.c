#include "plugins/reminders/when.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <ndfc/text.h>

#include "proto/cron.h"

enum {
    LONGEST_SECONDS = 10 * 366 * 24 * 3600
};

/* Each reader moves *text past what it has read. Of `words`, which `|` separates, this takes the
 * first that fits. */
static bool read_word(const char **text, const char *words)
{
    const char *start = *text + strspn(*text, " ");
    for (size_t size = 0; *words; words += size + (words[size] == '|')) {
        size = strcspn(words, "|");
        if (strncmp(start, words, size) == 0) {
            *text = start + size;
            return true;
        }
    }
    return false;
}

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

static bool read_clock(const char **text, struct tm *time)
{
    read_word(text, "at");
    return read_format(text, " %I:%M %p", time) || read_format(text, " %I %p", time) ||
           read_format(text, " %H:%M:%S", time) || read_format(text, " %H:%M", time);
}

/* strptime accepts a date that does not exist, such as 30 February. */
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
static double moment_in(const char *text, double now)
{
    time_t seconds = (time_t)now;
    struct tm time;
    localtime_r(&seconds, &time);
    time.tm_sec = 0;
    bool is_tomorrow = read_word(&text, "tomorrow|明天");
    bool has_date = is_tomorrow || read_word(&text, "today|今天") ||
                    read_format(&text, " %Y-%m-%d", &time) ||
                    read_format(&text, " %Y/%m/%d", &time);
    text += has_date && *text == 't';
    if (!read_clock(&text, &time))
        return NAN;
    if (*text == '.')
        text += 1 + strspn(text + 1, "0123456789");
    time.tm_gmtoff = 0;
    bool has_offset = read_word(&text, "z") || read_format(&text, " %z", &time);
    if (*text || !is_date(time))
        return NAN;
    time.tm_mday += is_tomorrow || (!has_date && instant_of(time, has_offset) <= now);
    return instant_of(time, has_offset);
}

static double read_unit(const char **text)
{
    static const struct {
        const char *words;
        double minutes;
    } units[] = {
        {"seconds|second|secs|sec|s|秒钟|秒", 1.0 / 60},
        {"minutes|minute|mins|min|m|分钟|分", 1},
        {"hours|hour|hrs|hr|h|个小时|小时", 60},
        {"days|day|d|天", 24 * 60},
        {"weeks|week|w|周", 7 * 24 * 60},
    };
    for (size_t i = 0; i < NDFC_COUNT(units); i++)
        if (read_word(text, units[i].words))
            return units[i].minutes;
    return NAN;
}

/* The minutes of a delay such as "in 1 hour 30 minutes", or NAN. */
static double delay_in(const char *text)
{
    read_word(&text, "in");
    double minutes = 0;
    do {
        char *end = NULL;
        double count = strtod(text, &end);
        if (end == text)
            return NAN;
        text = end;
        minutes += count * read_unit(&text);
        read_word(&text, "and|from now|later|之后|以后|后");
    } while (*text && !isnan(minutes));
    return minutes;
}

/* Gives false if the text is not meant to repeat. */
static bool write_cron(const char *text, when *when)
{
    const char *rest = text;
    struct tm time = {0};
    if (read_word(&rest, "daily|every day|每天") && read_clock(&rest, &time) && !*rest)
        snprintf(when->cron, sizeof when->cron, "%d %d * * *", time.tm_min, time.tm_hour);
    else if (strchr(text, '*') && strlen(text) < sizeof when->cron)
        snprintf(when->cron, sizeof when->cron, "%s", text);
    return *when->cron;
}

static void settle_recurring(when *when, double now, int64_t least_minutes)
{
    cron cron;
    if (!cron_parse(when->cron, &cron, &when->detail))
        when->refusal = "bad_cron";
    else if (cron_least_minutes(&cron) < least_minutes)
        when->refusal = "too_often";
    else
        when->due = (double)cron_next(&cron, (int64_t)now);
}

static void settle_once(when *when, const char *text, double now)
{
    double minutes = delay_in(text);
    when->minutes = isnan(minutes) ? 0 : minutes;
    when->due = isnan(minutes) ? moment_in(text, now) : now + minutes * 60;
    if (isnan(when->due))
        when->refusal = "bad_time";
    else if (when->due <= now)
        when->refusal = "past";
    else if (when->due > now + LONGEST_SECONDS)
        when->refusal = "too_far";
}

when when_read(const char *given, double now, int64_t least_minutes)
{
    char *folded = ndfc_text_fold(given);
    char *text = ndfc_text_trim(folded);
    when when = {0};
    if (write_cron(text, &when))
        settle_recurring(&when, now, least_minutes);
    else
        settle_once(&when, text, now);
    free(text);
    free(folded);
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
