/* What the files that talk to the server and the host share. */
#ifndef PLUGINS_SATORI_SATORI_H
#define PLUGINS_SATORI_SATORI_H

#include "plugins/kit/adapter.h"
#include "plugins/kit/media.h"
#include "plugins/satori/recent.h"
#include "proto/net/http.h"

typedef struct intake intake;

typedef struct satori {
    kit_adapter adapter;
    ndfc_plugin *plugin;
    char *url;   /* with no /v1 */
    char *api;   /* URL/v1/ */
    char *token; /* NULL if there is none */
    http_client *http;
    kit_media *media;
    intake *intake;
    ndfc_value *logins; /* see logins.h */
    recent *chats;      /* see chats.h */
    bool is_connected;
    ndfc_error outage; /* why it is not */
} satori;

/* intake.c: from the server's events to the host */

intake *intake_new(satori *bot);
void intake_pause(intake *self, bool is_paused);
void intake_free(intake *self);

/* The referrer of a notice in this conversation from within the last minute, or NULL. */
const ndfc_value *intake_referrer(const satori *bot, const char *stream_id);

/* api.c: one call */

typedef struct api_answer {
    bool is_done; /* the server has said so; `result` may still be nil */
    const ndfc_value *result;
    int status;        /* of a refusal, after which nothing was done; otherwise 0 */
    bool is_temporary; /* it was not carried out, and a later try may be */
    int64_t retry_after_ms;
    ndfc_error problem;
} api_answer;

/* Runs exactly once. After the adapter has hung up, it runs with a NULL answer. */
typedef void api_answered(void *context, const api_answer *answer);

/* `account` is as in ids.h. The arguments of "upload.create" are a form's fields. */
void api_call_take(satori *bot, const ndfc_value *account, const char *method,
                   ndfc_value *arguments, api_answered *answered, void *context);

/* route.c: how a call reaches a conversation */

/* With an `answer`, there is no route, and that says why. With neither, the adapter has hung up. A
 * route here has the fields from ids_read_stream and those that chats.h describes. */
typedef void route_found(void *context, const ndfc_value *route, const api_answer *answer);

/* `params` are those of `deliver` or `call_platform`. `found` runs once, maybe before this returns.
 */
void route_find(satori *bot, const ndfc_value *params, route_found *found, void *context);

/* send.c and platform.c */

ndfc_handler send_reply;
kit_send_piece send_piece;
ndfc_handler platform_call;

#endif
