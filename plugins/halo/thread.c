#include "plugins/halo/thread.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/halo/resource.h"

typedef struct batch {
    halo *blog;
    thread_listener listener;
    ndfc_value *items;
    size_t next;
    /* These are keyed by name and by path. Nil marks one that was requested and cannot be used. */
    ndfc_value *comments;
    ndfc_value *replies;
    ndfc_value *pages;
    ndfc_value *authors;
    bool has_failed;
    http_response failure;
    ndfc_error problem;
} batch;

static void batch_free(void *context)
{
    batch *batch = context;
    ndfc_free(batch->items);
    ndfc_free(batch->comments);
    ndfc_free(batch->replies);
    ndfc_free(batch->pages);
    ndfc_free(batch->authors);
    free(batch);
}

static const char *current_thread(const batch *batch)
{
    return resource_thread(ndfc_at(batch->items, batch->next));
}

/* A failure that is not specific to one resource would recur, so it ends the batch. */
static void note_failure(batch *batch, const http_response *response, const ndfc_error *problem)
{
    batch->has_failed = true;
    batch->failure =
        (http_response){.status = response->status, .retry_after_ms = response->retry_after_ms};
    batch->problem = *problem;
    if (response->status == 0 || response->status == 401 || response->status == 429)
        batch->next = ndfc_count(batch->items);
}

static void advance(batch *batch);

static void on_comment(void *context, const http_response *response)
{
    batch *batch = context;
    ndfc_error problem;
    ndfc_value *comment = api_read(batch->blog, response, "spec", &problem);
    ndfc_set(batch->comments, current_thread(batch), resource_is_live(comment) ? comment : NULL);
    if (!comment && response->status != 404)
        note_failure(batch, response, &problem);
    ndfc_free(comment);
    advance(batch);
}

/* A reply is worth posting without its quote. */
static void on_quoted(void *context, const http_response *response)
{
    batch *batch = context;
    ndfc_set_take(batch->replies, resource_quoted_name(ndfc_at(batch->items, batch->next)),
                  api_read(batch->blog, response, "spec", NULL));
    advance(batch);
}

static void on_article(void *context, const http_response *response)
{
    batch *batch = context;
    const ndfc_value *comment = ndfc_get(batch->comments, current_thread(batch));
    char *path = resource_article_path(comment);
    ndfc_error problem;
    ndfc_value *article = api_read(batch->blog, response, "spec", &problem);

    if (article || response->status == 404 || response->status == 403) {
        ndfc_set_take(batch->pages, path,
                      resource_to_page(comment, article, ndfc_config(batch->blog->plugin)));
        ndfc_set_take(batch->authors, path, resource_author(article));
    } else {
        ndfc_set(batch->pages, path, NULL);
        note_failure(batch, response, &problem);
    }
    ndfc_free(article);
    free(path);
    advance(batch);
}

/* Halo tells a comment's reader no ranks, but an article's author owns the threads below it. */
static void post(const batch *batch, const ndfc_value *item, const ndfc_value *page,
                 const ndfc_value *author, bool is_news)
{
    ndfc_value *message = resource_to_message(item, is_news);
    resource_add_quote(message, item, ndfc_get(batch->replies, resource_quoted_name(item)));
    if (ndfc_equal(ndfc_get(message, "sender_id"), author))
        ndfc_set_take(message, "sender_role", ndfc_text("owner"));
    kit_post_take(batch->blog->adapter.poster, "post",
                  NDFC_MAP({"stream_id", ndfc_textf("halo:%s", resource_thread(item))},
                           {"chat_type", ndfc_text("comment")}, {"message", message},
                           {"page", ndfc_share(page)}));
}

/* Posts or skips the current item and returns true, or requests what it lacks and returns false. */
static bool settle_item(batch *batch)
{
    const http_request request = {.dropped = batch_free};
    const ndfc_value *item = ndfc_at(batch->items, batch->next);
    const char *thread = resource_thread(item);
    bool is_reply = strcmp(thread, resource_name(item)) != 0;

    if (!is_reply) {
        ndfc_set(batch->comments, thread, item);
    } else if (!ndfc_has(batch->comments, thread)) {
        api_send_take(batch->blog, api_item_path("comments", thread), request, on_comment, batch);
        return false;
    }
    const ndfc_value *comment = ndfc_get(batch->comments, thread);
    if (!comment)
        return true;

    const char *quoted = resource_quoted_name(item);
    if (*quoted && !ndfc_has(batch->replies, quoted)) {
        api_send_take(batch->blog, api_item_path("replies", quoted), request, on_quoted, batch);
        return false;
    }
    char *path = resource_article_path(comment);
    if (path && !ndfc_has(batch->pages, path)) {
        api_send_take(batch->blog, path, request, on_article, batch);
        return false;
    }
    ndfc_value *page = path ? ndfc_share(ndfc_get(batch->pages, path))
                            : resource_to_page(comment, NULL, ndfc_config(batch->blog->plugin));
    if (page) {
        const ndfc_value *author = path ? ndfc_get(batch->authors, path) : NULL;
        /* A thread may be older than anything polled. If not, the host has its Comment already. */
        if (is_reply)
            post(batch, comment, page, author, false);
        post(batch, item, page, author, true);
        batch->listener.posted(batch->listener.context, resource_name(item));
    }
    ndfc_free(page);
    free(path);
    return true;
}

static void advance(batch *batch)
{
    for (; batch->next < ndfc_count(batch->items); batch->next++)
        if (!settle_item(batch))
            return;
    batch->listener.done(batch->listener.context, batch->has_failed ? &batch->failure : NULL,
                         batch->problem.text);
    batch_free(batch);
}

typedef struct dated {
    double created;
    const ndfc_value *item;
} dated;

static int by_age(const void *left, const void *right)
{
    double one = ((const dated *)left)->created;
    double other = ((const dated *)right)->created;
    return (one > other) - (one < other);
}

static ndfc_value *oldest_first_take(ndfc_value *items)
{
    size_t count = ndfc_count(items);
    dated *order = ndfc_resize(NULL, count + 1, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        const ndfc_value *item = ndfc_at(items, count - 1 - i);
        order[i] = (dated){resource_created(item), item};
    }
    qsort(order, count, sizeof *order, by_age);

    ndfc_value *sorted = ndfc_list();
    for (size_t i = 0; i < count; i++)
        ndfc_push(sorted, order[i].item);
    free(order);
    ndfc_free(items);
    return sorted;
}

void thread_post_take(halo *blog, ndfc_value *items, thread_listener listener)
{
    batch *batch = ndfc_alloc(sizeof *batch);
    *batch = (struct batch){
        .blog = blog,
        .listener = listener,
        .items = oldest_first_take(items),
        .comments = ndfc_map(),
        .replies = ndfc_map(),
        .pages = ndfc_map(),
        .authors = ndfc_map(),
    };
    advance(batch);
}
