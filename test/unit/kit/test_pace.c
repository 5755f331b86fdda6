#include <criterion/criterion.h>

#include "plugins/kit/backoff.h"
#include "plugins/kit/pace.h"

Test(backoff, doubles_to_its_limit_and_starts_again)
{
    static const int64_t waits[] = {250, 500, 1000, 2000, 4000, 8000, 16000, 30000, 30000};
    kit_backoff backoff = {0};
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++)
        cr_assert_eq(kit_backoff_next(&backoff), waits[i]);
    kit_backoff_reset(&backoff);
    cr_assert_eq(kit_backoff_next(&backoff), 250);
}

Test(pace, allows_a_burst_then_one_an_interval_and_saves_up_no_more)
{
    static const int64_t waits[] = {0, 0, 0, 1000, 2000};
    const kit_rate rate = {.interval_ms = 1000, .burst = 3};
    kit_pace pace = {0};
    for (int64_t now = 0; now < 200000; now += 100000) {
        for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
            cr_assert_eq(kit_pace_wait(&pace, rate, now), waits[i]);
            kit_pace_spend(&pace, rate, now + waits[i]);
        }
    }
}

Test(pace, a_hold_binds_even_with_no_rate_and_is_never_shortened)
{
    kit_pace pace = {0};
    kit_pace_hold(&pace, 5000);
    kit_pace_hold(&pace, 2000);
    cr_assert_eq(kit_pace_wait(&pace, (kit_rate){0}, 1000), 4000);
    cr_assert_eq(kit_pace_wait(&pace, (kit_rate){0}, 5000), 0);
}
