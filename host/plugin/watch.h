/* Tells when any of some files has changed, and then been left alone for a moment. */
#ifndef HOST_PLUGIN_WATCH_H
#define HOST_PLUGIN_WATCH_H

#include <ndfc/value.h>

#include "base/clock.h"

typedef struct watch watch;

/* `files` is a list of paths. One that cannot be watched is logged. */
watch *watch_new(struct uv_loop_s *loop, host_clock *clock, const ndfc_value *files,
                 void (*changed)(void *context), void *context);
void watch_set_files(watch *watch, const ndfc_value *files);

/* While it is wide, any Python or JavaScript file in or below the files' folders counts too. That
 * is for a program that has failed before it could say which files it imports. */
void watch_widen(watch *watch);
void watch_narrow(watch *watch);

/* This and the two above accept NULL. */
void watch_free(watch *watch);

#endif
