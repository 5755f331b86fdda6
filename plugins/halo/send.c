/* Delivery. A reply is created as a Reply resource under a name made from its reply_id, and Halo
 * refuses a second resource of one name, so it can be sent again safely. Halo's console route is of
 * no use here: it picks a new name each time, and approves whatever it answers.
 *
 *     is it there already? -> is the Comment still approved? -> and the quoted Reply? -> create */
#include <stdlib.h>
#include <string.h>

#include "plugins/halo/halo.h"
#include "plugins/halo/resource.h"

typedef struct submission {
    halo *blog;
    kit_piece *piece;
    char *name;
    ndfc_value *comment;
    bool was_refused; /* Halo has answered `create` with 400 */
    ndfc_error refusal;
} submission;

static void submission_free(void *context)
{
    submission *submission = context;
    ndfc_free(submission->comment);
    free(submission->name);
    free(submission);
}

static void get(submission *submission, const char *plural, const char *name,
                http_responded *responded)
{
    api_send_take(submission->blog, api_item_path(plural, name),
                  (http_request){.dropped = submission_free}, responded, submission);
}

static const char *thread_of(const submission *submission)
{
    const char *stream_id = ndfc_get_text(submission->piece->params, "stream_id");
    return stream_id + strnlen(stream_id, strlen("halo:"));
}

static const char *trigger_of(const submission *submission)
{
    return ndfc_get_text(ndfc_get(submission->piece->params, "trigger"), "id");
}

static const char *quoted_by(const submission *submission)
{
    const char *reply_to = ndfc_get_text(submission->piece->params, "reply_to");
    return reply_to[0] ? reply_to : trigger_of(submission);
}

static void reject(submission *submission, const char *reason)
{
    kit_piece_rejected(submission->piece, reason);
    submission_free(submission);
}

/* Reads the response to `get` into `item`, which is NULL if Halo has none. On any other failure it
 * ends the submission and returns false. */
static bool read_item(submission *submission, const http_response *response, ndfc_value **item)
{
    ndfc_error problem;
    *item = api_read(submission->blog, response, "spec", &problem);
    if (*item || response->status == 404)
        return true;
    kit_piece_failed(submission->piece, response->retry_after_ms, problem.text);
    submission_free(submission);
    return false;
}

static http_responded on_own;

static void on_created(void *context, const http_response *response)
{
    submission *submission = context;
    ndfc_value *reply = api_read(submission->blog, response, "spec", &submission->refusal);
    int status = response->status;

    /* A name that is taken gets 400, as an invalid reply does, so an earlier try may have
     * worked. */
    if (status == 400 || status == 409) {
        submission->was_refused = true;
        get(submission, "replies", submission->name, on_own);
        return;
    }
    if (reply)
        kit_piece_sent(submission->piece, submission->name);
    else if (response->never_sent || (status >= 300 && status < 500))
        kit_piece_failed(submission->piece, response->retry_after_ms, submission->refusal.text);
    else
        kit_piece_unknown(submission->piece, submission->refusal.text);
    ndfc_free(reply);
    submission_free(submission);
}

static void create(submission *submission, const ndfc_value *quoted)
{
    ndfc_value *reply = resource_to_reply(submission->piece->params, submission->comment, quoted,
                                          ndfc_config(submission->blog->plugin));
    api_send_take(submission->blog, ndfc_strdup(API_CONTENT "replies"),
                  (http_request){.json = reply, .repeatable = true, .dropped = submission_free},
                  on_created, submission);
    ndfc_free(reply);
}

static void on_quoted(void *context, const http_response *response)
{
    submission *submission = context;
    ndfc_value *quoted;
    if (!read_item(submission, response, &quoted))
        return;

    if (resource_is_live(quoted) && strcmp(resource_thread(quoted), thread_of(submission)) == 0)
        create(submission, quoted);
    else if (strcmp(quoted_by(submission), trigger_of(submission)) != 0)
        create(submission, NULL); /* the model made the id up */
    else
        reject(submission, "the reply that it answers was deleted or is no longer approved");
    ndfc_free(quoted);
}

static void on_comment(void *context, const http_response *response)
{
    submission *submission = context;
    if (!read_item(submission, response, &submission->comment))
        return;

    const char *quoted = quoted_by(submission);
    if (!resource_is_live(submission->comment))
        reject(submission, "the comment was deleted or is no longer approved");
    else if (quoted[0] && strcmp(quoted, thread_of(submission)) != 0)
        get(submission, "replies", quoted, on_quoted);
    else
        create(submission, NULL);
}

static void on_own(void *context, const http_response *response)
{
    submission *submission = context;
    ndfc_value *own;
    if (!read_item(submission, response, &own))
        return;

    if (own) {
        kit_piece_sent(submission->piece, submission->name);
        submission_free(submission);
    } else if (submission->was_refused) {
        reject(submission, submission->refusal.text);
    } else {
        get(submission, "comments", thread_of(submission), on_comment);
    }
    ndfc_free(own);
}

void send_piece(kit_piece *piece)
{
    halo *blog = piece->context;
    if (!blog->token || blog->is_too_old) {
        kit_piece_failed(piece, 0, blog->rounds.detail.text);
        return;
    }
    submission *submission = ndfc_alloc(sizeof *submission);
    submission->blog = blog;
    submission->piece = piece;
    submission->name = resource_reply_name(piece->params);
    get(submission, "replies", submission->name, on_own);
}

ndfc_answer send_reply(ndfc_call *call)
{
    halo *blog = ndfc_context(ndfc_plugin_of(call));
    /* Halo has no limit of length or rate. The one bucket makes all replies obey a Retry-After. */
    return kit_deliver_take(blog->adapter.deliverer, call, "", (kit_rate){0},
                            NDFC_LIST(ndfc_text(ndfc_get_text(ndfc_params(call), "text"))));
}
