/* Posts new items to the host, oldest first, each with its thread and article. Those are fetched
 * once for each batch and not cached, so a change to an article's settings applies from the next
 * comment. */
#ifndef PLUGINS_HALO_THREAD_H
#define PLUGINS_HALO_THREAD_H

#include "plugins/halo/halo.h"

typedef struct thread_listener {
    void (*posted)(void *context, const char *name);
    /* `failure` is NULL unless a failed request left an item unposted. */
    void (*done)(void *context, const http_response *failure, const char *problem);
    void *context;
} thread_listener;

/* An item whose thread or article cannot be had is left out, and holds up no other. `done` may run
 * before this returns. */
void thread_post_take(halo *blog, ndfc_value *items, thread_listener listener);

#endif
