#include "base/clock.h"

#include <stdlib.h>
#include <time.h>

#include <ndfc/memory.h>
#include <uv.h>

typedef struct loop_clock {
    host_clock clock;
    uv_loop_t *loop;
} loop_clock;

struct timer {
    uv_timer_t handle;
    timer_fire *fire;
    void *context;
};

static int64_t now_ms(host_clock *clock)
{
    (void)clock;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int64_t ticks_us(host_clock *clock)
{
    (void)clock;
    return (int64_t)(uv_hrtime() / 1000);
}

static void release(uv_handle_t *handle)
{
    free(handle);
}

static void cancel(host_clock *clock, timer *timer)
{
    (void)clock;
    uv_close((uv_handle_t *)&timer->handle, release);
}

static void expire(uv_timer_t *handle)
{
    timer *due = (timer *)handle;
    cancel(NULL, due);
    due->fire(due->context);
}

static timer *after(host_clock *clock, int64_t milliseconds, timer_fire *fire, void *context)
{
    timer *timer = ndfc_alloc(sizeof *timer);
    timer->fire = fire;
    timer->context = context;
    uv_timer_init(((loop_clock *)clock)->loop, &timer->handle);
    uv_timer_start(&timer->handle, expire, (uint64_t)milliseconds, 0);
    return timer;
}

host_clock *loop_clock_new(uv_loop_t *loop)
{
    loop_clock *real = ndfc_alloc(sizeof *real);
    *real = (loop_clock){{now_ms, ticks_us, after, cancel}, loop};
    return &real->clock;
}

void loop_clock_free(host_clock *clock)
{
    free(clock);
}
