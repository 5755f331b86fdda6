#include "test/support/manual_clock.h"

#include <stdlib.h>

#include <ndfc/memory.h>
#include <utlist.h>

struct timer {
    int64_t due_ms; /* on the scale of elapsed_ms */
    timer_fire *fire;
    void *context;
    timer *prev, *next;
};

typedef struct manual_clock {
    host_clock clock;
    int64_t elapsed_ms;
    int64_t origin_ms;
    timer *timers; /* soonest first */
} manual_clock;

static int64_t now_ms(host_clock *clock)
{
    const manual_clock *manual = (manual_clock *)clock;
    return manual->origin_ms + manual->elapsed_ms;
}

static int64_t ticks_us(host_clock *clock)
{
    return ((manual_clock *)clock)->elapsed_ms * 1000;
}

static int runs_earlier(const timer *listed, const timer *added)
{
    return listed->due_ms <= added->due_ms ? -1 : 1;
}

static timer *after(host_clock *clock, int64_t milliseconds, timer_fire *fire, void *context)
{
    manual_clock *manual = (manual_clock *)clock;
    timer *added = ndfc_alloc(sizeof *added);
    *added = (timer){.due_ms = manual->elapsed_ms + milliseconds, .fire = fire, .context = context};
    DL_INSERT_INORDER(manual->timers, added, runs_earlier);
    return added;
}

static void cancel(host_clock *clock, timer *timer)
{
    DL_DELETE(((manual_clock *)clock)->timers, timer);
    free(timer);
}

host_clock *manual_clock_new(int64_t start_ms)
{
    manual_clock *manual = ndfc_alloc(sizeof *manual);
    *manual = (manual_clock){{now_ms, ticks_us, after, cancel}, .origin_ms = start_ms};
    return &manual->clock;
}

void manual_clock_free(host_clock *clock)
{
    free(clock);
}

void manual_clock_advance(host_clock *clock, int64_t milliseconds)
{
    manual_clock *manual = (manual_clock *)clock;
    int64_t end_ms = manual->elapsed_ms + milliseconds;
    while (manual->timers && manual->timers->due_ms <= end_ms) {
        timer due = *manual->timers;
        cancel(clock, manual->timers);
        manual->elapsed_ms = due.due_ms;
        due.fire(due.context);
    }
    manual->elapsed_ms = end_ms;
}

void manual_clock_set(host_clock *clock, int64_t date_ms)
{
    manual_clock *manual = (manual_clock *)clock;
    manual->origin_ms = date_ms - manual->elapsed_ms;
}
