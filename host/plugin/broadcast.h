/* The socket on which every event is published, numbered so that a watcher can tell that it fell
 * behind. While nobody listens, nothing is built for it. */
#ifndef HOST_PLUGIN_BROADCAST_H
#define HOST_PLUGIN_BROADCAST_H

#include "hook/hooks.h"

struct uv_loop_s;

typedef struct broadcast broadcast;

broadcast *broadcast_new(struct uv_loop_s *loop, const char *path, hooks *hooks, ndfc_error *error);
void broadcast_free(broadcast *broadcast);

#endif
