#include <time.h>

#include "proto/cron.h"
#include "test/support/values.h"

enum {
    MINUTE = 60,
    DAY = 24 * 60 * MINUTE,
};

static void use_zone(const char *zone)
{
    setenv("TZ", zone, 1);
    tzset();
}

static cron parsed(const char *text)
{
    cron cron;
    ndfc_error error;
    cr_assert(cron_parse(text, &cron, &error), "%s: %s", text, error.text);
    return cron;
}

static int64_t utc(const char *text)
{
    struct tm time = {0};
    cr_assert(strptime(text, "%F %R", &time));
    return timegm(&time);
}

/* As many matches as `wanted` lists, in local time. */
static void expect_matches(const char *text, const char *after_utc, const char *wanted)
{
    cron cron = parsed(text);
    ndfc_buffer found = {0};
    for (time_t time = utc(after_utc); found.size < strlen(wanted);) {
        char shown[64];
        struct tm local;
        time = cron_next(&cron, time);
        strftime(shown, sizeof shown, "%y-%m-%d %R%z", localtime_r(&time, &local));
        shown[strlen(shown) - 2] = '\0';
        ndfc_buffer_join(&found, ", ", shown);
    }
    expect_text_take(ndfc_buffer_finish(&found), wanted);
}

Test(cron, lists_ranges_steps_and_names)
{
    use_zone("UTC");
    const char *friday = "2027-01-15 08:00";
    expect_matches(" 0,30\t8-12/4 * * *\r\n", friday, "27-01-15 08:30+00, 27-01-15 12:00+00");
    expect_matches("50/5 9 * * *", friday, "27-01-15 09:50+00, 27-01-15 09:55+00");
    expect_matches("0 0 1 Mar-MAY/2 *", friday, "27-03-01 00:00+00, 27-05-01 00:00+00");
    expect_matches("0 0 29 2 *", friday, "28-02-29 00:00+00, 32-02-29 00:00+00");
    const char *weekends[] = {"0 0 * * sat-sun", "0 0 * * 6-7", "0 0 * * 0,6"};
    for (size_t i = 0; i < NDFC_COUNT(weekends); i++)
        expect_matches(weekends[i], friday,
                       "27-01-16 00:00+00, 27-01-17 00:00+00, 27-01-23 00:00+00");
}

Test(cron, either_day_is_enough_unless_one_starts_with_a_star)
{
    use_zone("UTC");
    expect_matches("0 0 20 * mon", "2027-01-15 08:00", "27-01-18 00:00+00, 27-01-20 00:00+00");
    expect_matches("0 0 */2 * mon", "2027-01-15 08:00", "27-01-25 00:00+00, 27-02-01 00:00+00");
    expect_matches("0 0 30 2 mon", "2027-01-15 08:00", "27-02-01 00:00+00");
}

Test(cron, a_skipped_or_repeated_time_matches_once)
{
    use_zone("Europe/Berlin");
    expect_matches("15,45 2 * * *", "2027-03-27 12:00", "27-03-28 03:00+02, 27-03-29 02:15+02");
    expect_matches("30 2 * * *", "2027-10-30 12:00", "27-10-31 02:30+02, 27-11-01 02:30+01");
    expect_matches("30 2 * * *", "2027-10-31 01:10", "27-11-01 02:30+01");
    expect_matches("30 * * * *", "2027-03-28 00:00", "27-03-28 01:30+01, 27-03-28 03:30+02");
    expect_matches("30 * * * *", "2027-10-31 00:00", "27-10-31 02:30+02, 27-10-31 02:30+01");
}

Test(cron, an_error_names_the_field)
{
    static const char *const cases[][2] = {
        {"* * * *", "has 4"},
        {"0 0 9 * * *", "has 6"},
        {"60 * * * *", "minute \"60\""},
        {"* 1,,2 * * *", "hour \"\""},
        {"* * 0 * *", "from 1 to 31"},
        {"* * * * monday", "three-letter"},
        {"* 22-2 * * *", "backwards"},
        {"*/0 * * * *", "step"},
        {"*/90 * * * *", "step"},
        {"*/99999999999999999999 * * * *", "step"},
        {"0 0 31 4,6 *", "none of its months"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        ndfc_error error = {""};
        cr_expect_not(cron_parse(cases[i][0], &(cron){0}, &error));
        expect_within(error.text, cases[i][1]);
    }
}

Test(cron, the_least_interval_counts_midnight)
{
    cron late = parsed("0 1,12,23 * * *");
    cron weekly = parsed("0 9 * * mon");
    cr_expect_eq(cron_least_minutes(&late), 120);
    cr_expect_eq(cron_least_minutes(&weekly), 24 * 60);
}

/* Against a clock that is watched minute by minute */

static bool shows_match(const cron *cron, time_t wall)
{
    struct tm time;
    gmtime_r(&wall, &time);
    int days = (int)((cron->days >> time.tm_mday & 1) + (cron->weekdays >> time.tm_wday & 1));
    return (cron->minutes >> time.tm_min & cron->hours >> time.tm_hour & 1) &&
           days >= (cron->either_day ? 1 : 2);
}

static const char *random_field(unsigned *seed, int least, int count)
{
    int first = least + rand_r(seed) % count;
    int last = first + rand_r(seed) % (least + count - first);
    switch (rand_r(seed) % 4) {
    case 0:
        return "*";
    case 1:
        return keep_text(ndfc_format("*/%d", 1 + rand_r(seed) % 5));
    case 2:
        return keep_text(ndfc_format("%d,%d", first, last));
    default:
        return keep_text(ndfc_format("%d-%d/%d", first, last, 1 + rand_r(seed) % 3));
    }
}

static void watch(const char *text, int64_t start)
{
    cron cron = parsed(text);
    bool is_hourly = cron.hours == (1 << 24) - 1;
    int64_t shown = start + cron_utc_offset(start);
    int64_t next = cron_next(&cron, start);
    for (int64_t time = start + MINUTE; time < start + (int64_t)3 * DAY; time += MINUTE) {
        int64_t wall = time + cron_utc_offset(time);
        bool fires = is_hourly && shows_match(&cron, wall);
        for (; !is_hourly && shown < wall; shown += MINUTE)
            fires |= shows_match(&cron, shown + MINUTE);
        if (fires != (time == next))
            cr_assert_fail("\"%s\" in %s at %lld", text, getenv("TZ"), (long long)time);
        if (fires || time % (DAY / 48) == 0) /* It may be asked at any moment. */
            next = cron_next(&cron, time + time / MINUTE % MINUTE);
    }
}

Test(cron, random_expressions_across_changes_of_the_clocks)
{
    static const char *const changes[][2] = {
        {"Europe/Berlin", "2027-03-27 00:00"},       {"Europe/Berlin", "2027-10-30 00:00"},
        {"Australia/Lord_Howe", "2023-03-31 00:00"}, {"Australia/Lord_Howe", "2023-09-29 00:00"},
        {"America/Santiago", "2023-04-01 00:00"},    {"America/Santiago", "2023-09-02 00:00"},
        {"Pacific/Apia", "2011-12-29 00:00"}, /* A whole day was skipped. */
    };
    unsigned seed = 1;
    for (size_t i = 0; i < 20 * NDFC_COUNT(changes); i++) {
        const char *minute = random_field(&seed, 0, 60);
        const char *hour = random_field(&seed, i % 2 ? 0 : 20, 4);
        const char *day = random_field(&seed, 1, 31);
        const char *weekday = random_field(&seed, 0, 8);
        use_zone(changes[i % NDFC_COUNT(changes)][0]);
        watch(keep_text(ndfc_format("%s %s %s * %s", minute, hour, day, weekday)),
              utc(changes[i % NDFC_COUNT(changes)][1]));
    }
}
