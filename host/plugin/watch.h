/* Tells when any of some files has changed, and then been left alone for a moment. */
#ifndef HOST_PLUGIN_WATCH_H
#define HOST_PLUGIN_WATCH_H

#include <ndfc/value.h>

#include "base/clock.h"

typedef struct watch watch;

/* `files` is a list of paths. One that cannot be watched is logged. */
watch *watch_new(struct uv_loop_s *loop, host_clock *clock, const ndfc_value *files,
                 void (*changed)(void *context), void *context);
void watch_free(watch *watch);

#endif
