/* The routes that post a message and fetch replies. */
#include <stdlib.h>

#include "plugins/web/posted.h"
#include "plugins/web/waiter.h"

enum {
    USUAL_WAIT_SECONDS = 30,
    LONGEST_WAIT_SECONDS = 120,
};

/* Responds, and is false, if the request cannot be taken. */
static bool may_wait(web *web, request *request, const char *conversation, double seconds)
{
    if (!conversation || !*conversation) {
        respond_error(request, MHD_HTTP_BAD_REQUEST, "conversation must be a text, and not empty");
        return false;
    }
    if (seconds < 0 || seconds > LONGEST_WAIT_SECONDS) {
        respond_error(request, MHD_HTTP_BAD_REQUEST, "wait must be a number from 0 to %d seconds",
                      LONGEST_WAIT_SECONDS);
        return false;
    }
    if (seconds > 0 && !waiters_make_room(web)) {
        char *error = ndfc_format("try again: %d requests are waiting already", MOST_WAITERS);
        respond_refusal(request, NDFC_CODE_AGAIN, error);
        free(error);
        return false;
    }
    return true;
}

void messages_fetch(web *web, request *request)
{
    const char *conversation = request_argument(request, "conversation");
    int64_t after = 0;
    int64_t seconds = 0;
    if (request_number(request, "after", &after) && request_number(request, "wait", &seconds) &&
        may_wait(web, request, conversation, (double)seconds))
        waiter_fetch(web, request, conversation, (double)seconds, after);
}

static double wait_of(const ndfc_value *body)
{
    const ndfc_value *wait = ndfc_get(body, "wait");
    if (!wait)
        return USUAL_WAIT_SECONDS;
    bool is_number = ndfc_type_of(wait) == NDFC_TYPE_INT || ndfc_type_of(wait) == NDFC_TYPE_FLOAT;
    return is_number ? ndfc_as_float(wait) : -1;
}

void messages_post(web *web, request *request)
{
    ndfc_error error;
    ndfc_value *body = request_json(request);
    ndfc_value *post = body ? posted_params(body, &error) : NULL;
    if (body && !post)
        respond_error(request, MHD_HTTP_BAD_REQUEST, "%s", error.text);
    const char *conversation = ndfc_get_text(body, "conversation");
    if (post && may_wait(web, request, conversation, wait_of(body)))
        waiter_post(web, request, conversation, wait_of(body), post);
    ndfc_free(post);
    ndfc_free(body);
}
