/* What the files of libndfc share. Nothing here is exported. */
#ifndef NDFC_SRC_PLUGIN_H
#define NDFC_SRC_PLUGIN_H

#include <ndfc.h>
#include <uv.h>

#include "proto/wire.h"

/* Ties one entry of the manifest to the function that answers for it. */
struct ndfc_subscription {
    ndfc_value *declaration;
    ndfc_handler *handler;
    struct ndfc_subscription *prev, *next;
};
typedef struct ndfc_subscription route;

struct ndfc_plugin {
    uv_loop_t loop;
    void *context;
    ndfc_value *manifest; /* without what the routes below declare */
    ndfc_value *setup;
    const ndfc_value *chat_config; /* while a handler runs for a chat with values of its own */
    route *subscriptions;
    route *tools;
    route *commands;
    ndfc_handler *deliver;
    ndfc_handler *start;
    void (*leave)(ndfc_plugin *plugin);
    void (*stop)(ndfc_plugin *plugin);
    ndfc_watcher *watcher;

    char *control_path;
    char *events_path; /* NULL until the host has named it */
    wire *calls;
    wire *control;
    wire *events;

    struct batch *batches;          /* frames of calls that are not yet answered */
    struct ask *unsent;             /* requests of this pass of the loop */
    struct sent_frame *sent_frames; /* frames of requests that the host has */
    int64_t last_ticket;
    uv_idle_t sender;
    const char *error_code; /* while an ndfc_asked runs */
    ndfc_value *last_report;
    ndfc_timer *timers;

    uv_pipe_t stdin_pipe;
    uv_signal_t signals[2];
    bool started; /* it has accepted `init` */
    bool leaving;
    bool stopping;
    int status;
};

/* manifest.c */
route *manifest_add_route_take(route **routes, ndfc_value *declaration, ndfc_handler *handler);
ndfc_value *manifest_declarations(const route *routes);
void manifest_free_routes(route **routes);

/* call.c */
void calls_receive(void *plugin, wire_request *request, const ndfc_value *frame,
                   const char *problem);
void calls_free(ndfc_plugin *plugin);

/* ask.c: answers every request with an error, those made meanwhile included. */
void asks_fail(ndfc_plugin *plugin);

/* timer.c: a stopped timer never fires, but may still be cancelled. */
void timers_stop(ndfc_plugin *plugin);
void timers_free(ndfc_plugin *plugin);

#endif
