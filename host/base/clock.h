/* Time, behind an interface so that tests and replays can run a day in a millisecond. */
#ifndef HOST_BASE_CLOCK_H
#define HOST_BASE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct host_clock host_clock;
typedef struct timer timer;
typedef void timer_fire(void *context);

struct host_clock {
    int64_t (*now_ms)(host_clock *clock);   /* Unix time, which may jump */
    int64_t (*ticks_us)(host_clock *clock); /* for durations; never jumps */

    /* Fires once, never from inside this call, and is then gone. */
    timer *(*after)(host_clock *clock, int64_t milliseconds, timer_fire *fire, void *context);
    void (*cancel)(host_clock *clock, timer *timer);
};

static inline int64_t clock_now_ms(host_clock *clock)
{
    return clock->now_ms(clock);
}

static inline int64_t clock_ticks_us(host_clock *clock)
{
    return clock->ticks_us(clock);
}

/* Cancels *slot if it is set. A callback must first clear the slot that held its timer. */
static inline void clock_cancel(host_clock *clock, timer **slot)
{
    if (*slot)
        clock->cancel(clock, *slot);
    *slot = 0;
}

/* Puts a new timer in *slot, in place of any that is there. */
static inline void clock_arm(host_clock *clock, timer **slot, int64_t milliseconds,
                             timer_fire *fire, void *context)
{
    clock_cancel(clock, slot);
    *slot = clock->after(clock, milliseconds > 0 ? milliseconds : 0, fire, context);
}

/* The real clock, on a libuv loop. */
struct uv_loop_s;
host_clock *loop_clock_new(struct uv_loop_s *loop);
void loop_clock_free(host_clock *clock);

#endif
