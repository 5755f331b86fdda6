/* Polling. Halo has no feed of changes and cannot sort by approval, so each round reads the
 * approved items of the last few days, and further back to the saved position after a long absence:
 *
 *     list replies -> list comments -> post those not seen -> all stored -> save the position
 *
 * If the adapter is killed at any of these steps, it reads the same items again, and the host
 * recognises duplicates by their names. An item that slips between two pages is found in the next
 * round. */
#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <uthash.h>

#include "plugins/halo/resource.h"
#include "plugins/halo/thread.h"
#include "plugins/halo/version.h"

enum {
    PAGE_SIZE = 50,
    MAX_PAGES = 200,
    OVERLAP_SECONDS = 600,
    DAY_SECONDS = 24 * 3600,
};

/* Replies first, so that the Comment of each is in the list that follows. */
static const char *const plurals[] = {"replies", "comments"};

typedef struct seen_item {
    char *name;
    int64_t round; /* the last round that listed it */
    bool is_posted;
    UT_hash_handle hh;
} seen_item;

typedef struct poller {
    halo *blog;
    bool is_loaded;
    bool is_version_checked; /* since the last failure, which may have been an update */
    double position;         /* when the newest item stored was created; 0 for none */
    seen_item *seen_items;

    /* The round in progress */
    int64_t round;
    double floor;
    double newest;
    size_t plural;
    int page;
    ndfc_value *news;
} poller;

/* Forgets the items last listed before `round`. */
static void forget_before(poller *poller, int64_t round)
{
    seen_item *seen_item = poller->seen_items;
    HASH_CLEAR(hh, poller->seen_items);
    while (seen_item) {
        struct seen_item *next = seen_item->hh.next;
        if (seen_item->round >= round) {
            HASH_ADD_STR(poller->seen_items, name, seen_item);
        } else {
            free(seen_item->name);
            free(seen_item);
        }
        seen_item = next;
    }
}

static seen_item *seen_item_of(poller *poller, const char *name)
{
    seen_item *seen_item;
    HASH_FIND_STR(poller->seen_items, name, seen_item);
    if (!seen_item) {
        seen_item = ndfc_alloc(sizeof *seen_item);
        seen_item->name = ndfc_strdup(name);
        HASH_ADD_STR(poller->seen_items, name, seen_item);
    }
    return seen_item;
}

static void fail_round(halo *blog, const http_response *response, const char *problem)
{
    blog->poller->is_version_checked = false;
    if (response->status == 401 || response->status == 403)
        kit_rounds_report(&blog->rounds, KIT_UNAUTHORIZED, problem);
    else if (response->status != 429)
        kit_rounds_report(&blog->rounds, KIT_DOWN, problem);
    kit_rounds_fail(&blog->rounds, response->retry_after_ms);
}

/* Ending a round */

static ndfc_value *position_key(const halo *blog)
{
    return ndfc_textf("halo.position.%s", blog->base_url);
}

static void rest(halo *blog)
{
    double seconds = ndfc_get_float(ndfc_config(blog->plugin), "poll_seconds");
    kit_rounds_next(&blog->rounds, (int64_t)(1000 * seconds));
}

static void on_saved(void *context, const ndfc_value *answer, const char *error)
{
    poller *poller = context;
    (void)answer;
    if (error)
        forget_before(poller, INT64_MAX); /* the host may have missed the posts as well */
    else
        poller->position = poller->newest;
    rest(poller->blog);
}

static void save_position(void *context)
{
    poller *poller = context;
    if (poller->newest <= poller->position) {
        rest(poller->blog);
        return;
    }
    ndfc_ask_take(
        poller->blog->plugin, "save",
        NDFC_MAP({"key", position_key(poller->blog)}, {"value", ndfc_float(poller->newest)}),
        on_saved, poller);
}

static void on_posted(void *context, const char *name)
{
    seen_item_of(context, name)->is_posted = true;
}

static void on_all_posted(void *context, const http_response *failure, const char *problem)
{
    poller *poller = context;
    halo *blog = poller->blog;
    if (failure) {
        fail_round(blog, failure, problem);
        return;
    }
    char *detail = ndfc_format("polling %s", blog->base_url);
    kit_rounds_report(&blog->rounds, KIT_OK, detail);
    free(detail);
    kit_poster_when_drained(blog->adapter.poster, save_position, poller);
}

/* Listing */

/* Notes the items of a page, and says whether the next page may hold more. */
static bool take_page(poller *poller, const ndfc_value *page)
{
    const ndfc_value *items = ndfc_get(page, "items");
    for (size_t i = 0; i < ndfc_count(items); i++) {
        const ndfc_value *item = ndfc_at(items, i);
        double created = resource_created(item);
        if (created < poller->floor)
            return false;
        if (!resource_is_live(item))
            continue;

        seen_item *seen_item = seen_item_of(poller, resource_name(item));
        if (!seen_item->is_posted && seen_item->round != poller->round)
            ndfc_push(poller->news, item);
        seen_item->round = poller->round;
        poller->newest = fmax(poller->newest, created);
    }
    return ndfc_get_bool(page, "hasNext");
}

static http_responded on_page;

static void get_page(poller *poller)
{
    char *path =
        ndfc_format(API_CONTENT "%s?page=%d&size=%d&sort=metadata.creationTimestamp%%2Cdesc"
                                "&fieldSelector=spec.approved%%3Dtrue",
                    plurals[poller->plural], poller->page, PAGE_SIZE);
    api_send_take(poller->blog, path, (http_request){0}, on_page, poller);
}

static void on_page(void *context, const http_response *response)
{
    poller *poller = context;
    ndfc_error problem;
    ndfc_value *page = api_read(poller->blog, response, "items", &problem);
    if (!page) {
        fail_round(poller->blog, response, problem.text);
        return;
    }
    bool has_more = take_page(poller, page);
    ndfc_free(page);

    if (has_more && poller->page < MAX_PAGES) {
        poller->page++;
        get_page(poller);
        return;
    }
    if (has_more && poller->round == 1)
        ndfc_log("reading only the latest %d %s", MAX_PAGES * PAGE_SIZE, plurals[poller->plural]);
    if (++poller->plural < NDFC_COUNT(plurals)) {
        poller->page = 1;
        get_page(poller);
        return;
    }

    forget_before(poller, poller->round);
    ndfc_value *news = poller->news;
    poller->news = NULL;
    thread_post_take(poller->blog, news, (thread_listener){on_posted, on_all_posted, poller});
}

/* Beginning a round */

static void on_loaded(void *context, const ndfc_value *answer, const char *error)
{
    poller *poller = context;
    if (error) {
        kit_rounds_fail(&poller->blog->rounds, 0);
        return;
    }
    poller->is_loaded = true;
    poller->position = ndfc_as_float(answer);
    kit_rounds_next(&poller->blog->rounds, 0);
}

static void begin_listing(poller *poller)
{
    const halo *blog = poller->blog;
    double days = ndfc_get_float(ndfc_config(blog->plugin), "approval_days");
    double floor = (double)time(NULL) - days * DAY_SECONDS;
    if (poller->position > 0)
        floor = fmin(floor, poller->position);

    poller->round++;
    poller->floor = floor - OVERLAP_SECONDS;
    poller->newest = poller->position > 0 ? poller->position : floor;
    poller->plural = 0;
    poller->page = 1;
    ndfc_replace_take(&poller->news, ndfc_list());
    get_page(poller);
}

static void on_home_page(void *context, const http_response *response)
{
    poller *poller = context;
    halo *blog = poller->blog;
    ndfc_error problem;
    if (blog->is_too_old && (response->status == 0 || response->status >= 500)) {
        kit_rounds_fail(&blog->rounds, 0); /* An outage does not show that it was updated. */
        return;
    }
    blog->is_too_old = !version_check(response->body, response->size, &problem);
    poller->is_version_checked = !blog->is_too_old;
    if (blog->is_too_old) {
        kit_rounds_report(&blog->rounds, KIT_CONFLICT, problem.text);
        kit_rounds_fail(&blog->rounds, 0);
    } else {
        begin_listing(poller);
    }
}

static void begin(void *context)
{
    poller *poller = context;
    halo *blog = poller->blog;
    if (!poller->is_loaded) {
        ndfc_ask_take(blog->plugin, "load", NDFC_MAP({"key", position_key(blog)}), on_loaded,
                      poller);
    } else if (!poller->is_version_checked) {
        /* The page is public, so the token stays out of any cache before it. */
        char *url = ndfc_format("%s/", blog->base_url);
        http_send(blog->http, &(http_request){.url = url}, on_home_page, poller);
        free(url);
    } else {
        begin_listing(poller);
    }
}

void poll_start(halo *blog)
{
    blog->poller = ndfc_alloc(sizeof *blog->poller);
    blog->poller->blog = blog;
    blog->rounds = (kit_rounds){.plugin = blog->plugin, .begin = begin, .context = blog->poller};
    blog->token = kit_rounds_start(&blog->rounds, "reading the latest comments");
}

void poll_stop(halo *blog)
{
    if (!blog->poller)
        return;
    forget_before(blog->poller, INT64_MAX);
    ndfc_free(blog->poller->news);
    free(blog->poller);
}
