/* The long poll by which a page learns that something has changed. */
#include "plugins/web/web.h"

enum {
    /* Some changes, such as a plugin's crash, have no event, so an open page also looks this
     * often. */
    WATCH_MS = 5000,
};

void changes_release_watchers(web *web)
{
    ndfc_timer_cancel(web->watch_timer);
    web->watch_timer = NULL;
    while (web->watcher_count)
        respond_json_take(web->watchers[--web->watcher_count],
                          NDFC_MAP({"version", ndfc_int(web->version)}));
}

static void on_watch_timer(void *context)
{
    web *web = context;
    web->watch_timer = NULL;
    changes_release_watchers(web);
}

void changes_note(web *web)
{
    web->version++;
    changes_release_watchers(web);
}

void changes_watch(web *web, request *request)
{
    int64_t seen = 0;
    if (!request_number(request, "seen", &seen))
        return;
    if (seen != web->version) {
        respond_json_take(request, NDFC_MAP({"version", ndfc_int(web->version)}));
        return;
    }
    if (web->watcher_count == MOST_WATCHERS)
        changes_release_watchers(web);
    web->watchers[web->watcher_count++] = request;
    if (!web->watch_timer)
        web->watch_timer = ndfc_after(web->plugin, WATCH_MS, on_watch_timer, web);
}
