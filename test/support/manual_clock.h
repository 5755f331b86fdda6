/* A clock that moves only when told to. */
#ifndef TEST_SUPPORT_MANUAL_CLOCK_H
#define TEST_SUPPORT_MANUAL_CLOCK_H

#include "base/clock.h"

host_clock *manual_clock_new(int64_t now_ms);
void manual_clock_free(host_clock *clock);

/* Moves on by this much, which may be 0, firing each timer at its own time. */
void manual_clock_advance(host_clock *clock, int64_t milliseconds);

/* Changes the date, as an operator or NTP would. Timers keep their distance. */
void manual_clock_set(host_clock *clock, int64_t now_ms);

#endif
