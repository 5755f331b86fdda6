#include "wires.h"

#include <utlist.h>

#include "test/support/values.h"

struct http_transfer {
    ndfc_value *post;
    http_done *done;
    void *context;
    http_transfer *prev, *next;
};

static http_transfer *open_transfers;

http *http_new(struct uv_loop_s *loop)
{
    (void)loop;
    return NULL;
}

void http_free(http *http)
{
    (void)http;
    cr_expect_null(open_transfers);
}

http_transfer *http_post_take(http *http, const char *url, const char *key, ndfc_buffer *body,
                              http_done *done, void *context)
{
    (void)http;
    char *text = ndfc_buffer_finish(body);
    http_transfer *transfer = ndfc_alloc(sizeof *transfer);
    transfer->post =
        NDFC_MAP({"url", ndfc_text(url)}, {"key", ndfc_text(key)}, {"body", ndfc_json(text)});
    transfer->done = done;
    transfer->context = context;
    DL_APPEND(open_transfers, transfer);
    free(text);
    return transfer;
}

void http_cancel(http *http, http_transfer *transfer)
{
    (void)http;
    DL_DELETE(open_transfers, transfer);
    ndfc_free(transfer->post);
    free(transfer);
}

size_t wires_open(void)
{
    size_t count = 0;
    for (const http_transfer *each = open_transfers; each; each = each->next)
        count++;
    return count;
}

static http_transfer *oldest(void)
{
    cr_assert(open_transfers, "no request is out");
    return open_transfers;
}

const char *wires_url(void)
{
    return ndfc_get_text(oldest()->post, "url");
}

const char *wires_key(void)
{
    return ndfc_get_text(oldest()->post, "key");
}

const ndfc_value *wires_body(void)
{
    return ndfc_get(oldest()->post, "body");
}

static void finish(const http_result *result)
{
    http_transfer ended = *oldest();
    http_cancel(NULL, oldest());
    ended.done(ended.context, result);
}

void wires_answer(long status, const char *quoted_body, int64_t retry_after_seconds)
{
    char *body = unquote(quoted_body);
    finish(&(http_result){NULL, status, body, strlen(body), retry_after_seconds});
    free(body);
}

void wires_break(const char *error)
{
    finish(&(http_result){.error = error});
}
