/* The time by which a plugin's timers run, and the time of day. */
#ifndef PLUGINS_KIT_CLOCK_H
#define PLUGINS_KIT_CLOCK_H

#include <ndfc.h>
#include <uv.h>

/* Milliseconds since some moment in the past. It never goes back. */
static inline int64_t kit_now(const ndfc_plugin *plugin)
{
    return (int64_t)uv_now(ndfc_loop(plugin));
}

/* Milliseconds since 1970. It may be set back. */
static inline int64_t kit_unix_ms(void)
{
    uv_timeval64_t time;
    uv_gettimeofday(&time);
    return 1000 * time.tv_sec + time.tv_usec / 1000;
}

#endif
