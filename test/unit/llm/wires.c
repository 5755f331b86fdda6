#include "wires.h"

#include <utlist.h>

#include "test/support/values.h"

struct http_transfer {
    ndfc_value *post;
    http_responded *responded;
    void *context;
    http_transfer *prev, *next;
};

static http_transfer *open_transfers;

http_client *http_new(struct uv_loop_s *loop, http_options options)
{
    (void)loop, (void)options;
    return NULL;
}

void http_free(http_client *client)
{
    (void)client;
    cr_expect_null(open_transfers);
}

http_transfer *http_send(http_client *client, const http_request *request,
                         http_responded *responded, void *context)
{
    (void)client;
    char *text = ndfc_buffer_finish(request->json_text);
    http_transfer *transfer = ndfc_alloc(sizeof *transfer);
    transfer->post = NDFC_MAP({"url", ndfc_text(request->url)}, {"key", ndfc_text(request->bearer)},
                              {"body", ndfc_json(text)});
    transfer->responded = responded;
    transfer->context = context;
    DL_APPEND(open_transfers, transfer);
    free(text);
    return transfer;
}

void http_cancel(http_transfer *transfer)
{
    DL_DELETE(open_transfers, transfer);
    ndfc_free(transfer->post);
    free(transfer);
}

void http_time_out(http_transfer *transfer)
{
    http_cancel(transfer);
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

static void finish(const http_response *response)
{
    http_transfer ended = *oldest();
    http_cancel(oldest());
    ended.responded(ended.context, response);
}

void wires_answer(long status, const char *quoted_body, int64_t retry_after_seconds)
{
    char *body = unquote(quoted_body);
    int64_t seconds = retry_after_seconds < INT32_MAX ? retry_after_seconds : INT32_MAX;
    finish(&(http_response){.status = (int)status,
                            .retry_after_ms = 1000 * seconds,
                            .body = body,
                            .size = strlen(body)});
    free(body);
}

void wires_break(const char *error)
{
    finish(&(http_response){.error = error, .detail = error});
}
