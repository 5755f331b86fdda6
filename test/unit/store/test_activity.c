#include "base/zone.h"
#include "store/activity.h"
#include "store/spending.h"
#include "test/support/manual_clock.h"
#include "test/support/values.h"

enum {
    MINUTE = 60,
    HOUR = 3600,
};

static host_clock *test_clock;
static store *tested;

static void begin(void)
{
    test_clock = manual_clock_new(1);
    tested = store_open(":memory:", test_clock, NULL);
}

static void end(void)
{
    store_close(tested);
    manual_clock_free(test_clock);
    free_kept();
}

TestSuite(activity, .init = begin, .fini = end);

static void add_turn_at(int64_t seconds)
{
    manual_clock_set(test_clock, seconds * 1000);
    store_add_activity(tested, "replied", 10);
    store_add_charge(tested, 0, &(charge){"actor", 10});
}

Test(activity, a_day_runs_from_midnight_to_midnight_as_it_does_for_costs)
{
    static const struct {
        const char *zone;
        const char *day;
        int64_t midnight;
        int64_t length;
    } days[] = {
        {"Asia/Kolkata", "2026-01-10", 1767983400, 24 * (int64_t)HOUR},
        {"Asia/Kathmandu", "2026-02-10", 1770660900, 24 * (int64_t)HOUR},
        {"America/St_Johns", "2026-03-08", 1772940600, 23 * (int64_t)HOUR},
        {"Australia/Lord_Howe", "2026-04-05", 1775307600, 24 * (int64_t)HOUR + HOUR / 2},
        {"Europe/Berlin", "2026-10-25", 1792879200, 25 * (int64_t)HOUR},
    };
    for (size_t i = 0; i < NDFC_COUNT(days); i++) {
        zone_use(days[i].zone);
        add_turn_at(days[i].midnight - 1);
        add_turn_at(days[i].midnight);
        add_turn_at(days[i].midnight + days[i].length - 1);
        const ndfc_value *today = jsonf("[{'time': %lld, 'day': '%s', 'outcome': 'replied',"
                                        " 'turns': 2, 'tokens': 20, 'messages': 0}]",
                                        (long long)days[i].midnight, days[i].day);
        cr_expect_str_eq(as_json(keep(store_activity_by_day(tested, 1))), as_json(today));
        cr_expect_eq(ndfc_count(keep(store_activity_by_day(tested, 2))), 2);
        cr_expect_eq(store_tokens_today(tested, NULL, ""), 20);
        cr_expect(ndfc_is(keep(store_spending_at_a_glance(tested)), "day", days[i].day));

        add_turn_at(days[i].midnight + days[i].length);
        expect_fields_of(ndfc_at(keep(store_activity_by_day(tested, 1)), 0), "{'turns': 1}");
    }
}

Test(activity, an_hour_is_that_of_the_local_clock)
{
    const int64_t midnight = 1770660900;
    zone_use("Asia/Kathmandu");
    add_turn_at(midnight - MINUTE);
    add_turn_at(midnight + MINUTE);
    add_turn_at(midnight + HOUR - MINUTE);
    expect_json_take(store_activity_by_hour(tested, 1),
                     "[{'time': 1770660900, 'day': '2026-02-10', 'outcome': 'replied', 'turns': 2,"
                     " 'tokens': 20, 'messages': 0}]");
    cr_expect_eq(ndfc_count(keep(store_activity_by_hour(tested, INT64_MAX))), 2);
    expect_fields_of(keep(store_spending_at_a_glance(tested)), "{'utc_offset': 20700}");
}
