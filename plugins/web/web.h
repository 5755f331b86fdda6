/* The web plugin: a console, an API for messages, and metrics. routes.c says who answers what. */
#ifndef PLUGINS_WEB_WEB_H
#define PLUGINS_WEB_WEB_H

#include "plugins/web/access.h"
#include "plugins/web/server.h"

enum {
    /* These limit each kind of request that waits. The other connections stay free for requests
     * that are answered at once. */
    MOST_WATCHERS = SERVER_MOST_CONNECTIONS / 8,
    MOST_DOWNLOADS = SERVER_MOST_CONNECTIONS / 4,
    MOST_WAITERS = SERVER_MOST_CONNECTIONS / 2,
};

typedef struct web {
    ndfc_plugin *plugin;
    kit_listen address;
    access_control *auth;
    server *server;

    int64_t version; /* counts what the console may want to show */
    request *watchers[MOST_WATCHERS];
    size_t watcher_count;
    ndfc_timer *watch_timer;

    struct waiter *waiters; /* of waiter.c */
    size_t waiter_count;    /* those whose time is not up */

    struct download *downloads; /* of downloads.c: those that wait for their turn */
    size_t download_count;      /* those that wait and those under way */
    size_t bytes_going_out;
    bool is_reading_file;
} web;

/* routes.c */
server_handlers routes_handlers(web *web);

/* files.c: the files in static/ */
void files_serve(web *web, request *request);

/* console.c: what the console's pages ask */
void console_ask(web *web, request *request);
bool console_takes_file(const request *request); /* its body is the param `data`, not JSON */

/* changes.c: tells the pages when to ask again */
void changes_watch(web *web, request *request);
void changes_note(web *web);
void changes_release_watchers(web *web);

/* messages.c: the API of the platform `web` */
void messages_post(web *web, request *request);
void messages_fetch(web *web, request *request);

/* downloads.c: stored files; any for the console, and for the API those of the platform `web` */
void downloads_serve_any(web *web, request *request);
void downloads_serve_sent(web *web, request *request);
void downloads_stop(web *web);

/* What the bot sent with the message in this row of `messages`, as the API lists it. */
ndfc_value *downloads_list(const char *conversation, const ndfc_value *row);

/* metrics.c */
void metrics_serve(web *web, request *request);

#endif
