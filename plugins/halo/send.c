/* Delivery. A reply is created as a Reply resource under a name made from its reply_id, and Halo
 * refuses a second resource of one name, so it can be sent again safely. Halo's console route is of
 * no use here: it picks a new name each time, and approves whatever it answers.
 *
 *     is it there already? -> is the Comment still approved? -> and the quoted Reply? -> create */
#include <stdlib.h>
#include <string.h>

#include "plugins/halo/halo.h"
#include "plugins/halo/resource.h"

typedef struct errand {
    halo *blog;
    kit_piece *piece;
    char *name;
    ndfc_value *comment;
    bool was_refused; /* Halo has answered `create` with 400 */
    ndfc_error refusal;
} errand;

static void errand_free(void *context)
{
    errand *errand = context;
    ndfc_free(errand->comment);
    free(errand->name);
    free(errand);
}

static void get(errand *errand, const char *plural, const char *name, http_responded *responded)
{
    api_send_take(errand->blog, api_item_path(plural, name), (http_request){.dropped = errand_free},
                  responded, errand);
}

static const char *thread_of(const errand *errand)
{
    const char *stream_id = ndfc_get_text(errand->piece->params, "stream_id");
    return stream_id + strnlen(stream_id, strlen("halo:"));
}

static const char *trigger_of(const errand *errand)
{
    return ndfc_get_text(ndfc_get(errand->piece->params, "trigger"), "id");
}

static const char *quoted_by(const errand *errand)
{
    const char *reply_to = ndfc_get_text(errand->piece->params, "reply_to");
    return reply_to[0] ? reply_to : trigger_of(errand);
}

static void reject(errand *errand, const char *reason)
{
    kit_piece_rejected(errand->piece, reason);
    errand_free(errand);
}

/* Reads the answer to `get`: the item, or NULL if there is none. False ends the errand. */
static bool read_item(errand *errand, const http_response *response, ndfc_value **item)
{
    ndfc_error problem;
    *item = api_read(errand->blog, response, "spec", &problem);
    if (*item || response->status == 404)
        return true;
    kit_piece_failed(errand->piece, response->retry_after_ms, problem.text);
    errand_free(errand);
    return false;
}

static http_responded on_own;

static void on_created(void *context, const http_response *response)
{
    errand *errand = context;
    ndfc_value *reply = api_read(errand->blog, response, "spec", &errand->refusal);
    int status = response->status;

    /* A name that is taken gets 400, like an invalid reply: an earlier try may just have landed. */
    if (status == 400 || status == 409) {
        errand->was_refused = true;
        get(errand, "replies", errand->name, on_own);
        return;
    }
    if (reply)
        kit_piece_sent(errand->piece, errand->name);
    else if (response->never_sent || (status >= 300 && status < 500))
        kit_piece_failed(errand->piece, response->retry_after_ms, errand->refusal.text);
    else
        kit_piece_unknown(errand->piece, errand->refusal.text);
    ndfc_free(reply);
    errand_free(errand);
}

static void create(errand *errand, const ndfc_value *quoted)
{
    ndfc_value *reply = resource_to_reply(errand->piece->params, errand->comment, quoted,
                                          ndfc_config(errand->blog->plugin));
    api_send_take(errand->blog, ndfc_strdup(API_CONTENT "replies"),
                  (http_request){.json = reply, .repeatable = true, .dropped = errand_free},
                  on_created, errand);
    ndfc_free(reply);
}

static void on_quoted(void *context, const http_response *response)
{
    errand *errand = context;
    ndfc_value *quoted;
    if (!read_item(errand, response, &quoted))
        return;

    if (resource_is_live(quoted) && strcmp(resource_thread(quoted), thread_of(errand)) == 0)
        create(errand, quoted);
    else if (strcmp(quoted_by(errand), trigger_of(errand)) != 0)
        create(errand, NULL); /* the model made the id up */
    else
        reject(errand, "the reply that it answers was deleted or is no longer approved");
    ndfc_free(quoted);
}

static void on_comment(void *context, const http_response *response)
{
    errand *errand = context;
    if (!read_item(errand, response, &errand->comment))
        return;

    const char *quoted = quoted_by(errand);
    if (!resource_is_live(errand->comment))
        reject(errand, "the comment was deleted or is no longer approved");
    else if (quoted[0] && strcmp(quoted, thread_of(errand)) != 0)
        get(errand, "replies", quoted, on_quoted);
    else
        create(errand, NULL);
}

static void on_own(void *context, const http_response *response)
{
    errand *errand = context;
    ndfc_value *own;
    if (!read_item(errand, response, &own))
        return;

    if (own) {
        kit_piece_sent(errand->piece, errand->name);
        errand_free(errand);
    } else if (errand->was_refused) {
        reject(errand, errand->refusal.text);
    } else {
        get(errand, "comments", thread_of(errand), on_comment);
    }
    ndfc_free(own);
}

void send_piece(kit_piece *piece)
{
    halo *blog = piece->context;
    if (!blog->token) {
        kit_piece_failed(piece, 0, blog->rounds.detail.text);
        return;
    }
    errand *errand = ndfc_alloc(sizeof *errand);
    errand->blog = blog;
    errand->piece = piece;
    errand->name = resource_reply_name(piece->params);
    get(errand, "replies", errand->name, on_own);
}

ndfc_answer send_reply(ndfc_call *call)
{
    halo *blog = ndfc_context(ndfc_plugin_of(call));
    /* Halo has no limit of length or rate. One lane still shares a proxy's Retry-After. */
    return kit_courier_deliver_take(blog->courier, call, "", (kit_rate){0},
                                    NDFC_LIST(ndfc_text(ndfc_get_text(ndfc_params(call), "text"))));
}
