/* The time by which a plugin's timers run. */
#ifndef PLUGINS_KIT_CLOCK_H
#define PLUGINS_KIT_CLOCK_H

#include <ndfc.h>
#include <uv.h>

/* Milliseconds since some moment in the past. It never goes back. */
static inline int64_t kit_now(const ndfc_plugin *plugin)
{
    return (int64_t)uv_now(ndfc_loop(plugin));
}

#endif
