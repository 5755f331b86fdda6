#include "plugins/kit/pace.h"

static int64_t later(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

int64_t kit_pace_wait(const kit_pace *pace, kit_rate rate, int64_t now)
{
    int64_t credit = (later(rate.burst, 1) - 1) * rate.interval_ms;
    return later(later(pace->refilled_at - credit, pace->held_until) - now, 0);
}

void kit_pace_spend(kit_pace *pace, kit_rate rate, int64_t now)
{
    pace->refilled_at = later(pace->refilled_at, now) + rate.interval_ms;
}

void kit_pace_hold(kit_pace *pace, int64_t until)
{
    pace->held_until = later(pace->held_until, until);
}
