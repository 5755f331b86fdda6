/* Timers that fire once. */
#include <stdlib.h>

#include <utlist.h>

#include "plugin.h"

struct ndfc_timer {
    uv_timer_t handle;
    ndfc_plugin *plugin;
    void (*fire)(void *context);
    void *context;
    struct ndfc_timer *prev, *next;
};

static void release(uv_handle_t *handle)
{
    free(handle);
}

void ndfc_timer_cancel(ndfc_timer *timer)
{
    if (!timer || uv_is_closing((uv_handle_t *)&timer->handle))
        return;
    DL_DELETE(timer->plugin->timers, timer);
    uv_close((uv_handle_t *)&timer->handle, release);
}

static void expire(uv_timer_t *handle)
{
    ndfc_timer *timer = (ndfc_timer *)handle;
    ndfc_timer_cancel(timer);
    timer->fire(timer->context);
}

ndfc_timer *ndfc_after(ndfc_plugin *plugin, int64_t milliseconds, void (*fire)(void *context),
                       void *context)
{
    ndfc_timer *timer = ndfc_alloc(sizeof *timer);
    *timer = (ndfc_timer){.plugin = plugin, .fire = fire, .context = context};
    DL_APPEND(plugin->timers, timer);
    uv_timer_init(&plugin->loop, &timer->handle);
    uv_update_time(&plugin->loop);
    uv_timer_start(&timer->handle, expire, milliseconds > 0 ? (uint64_t)milliseconds : 0, 0);
    return timer;
}

void timers_stop(ndfc_plugin *plugin)
{
    for (ndfc_timer *timer = plugin->timers; timer; timer = timer->next)
        uv_timer_stop(&timer->handle);
}

void timers_free(ndfc_plugin *plugin)
{
    while (plugin->timers)
        ndfc_timer_cancel(plugin->timers);
}
