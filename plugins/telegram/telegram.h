/* What the files of the Telegram adapter share. */
#ifndef PLUGINS_TELEGRAM_TELEGRAM_H
#define PLUGINS_TELEGRAM_TELEGRAM_H

#include "plugins/kit/deliverer.h"
#include "plugins/kit/media.h"
#include "plugins/kit/rounds.h"
#include "proto/net/http.h"

typedef struct telegram {
    ndfc_plugin *plugin;
    char *base_url;
    char *token;
    http_client *http;
    kit_media *media;
    kit_poster *poster;
    kit_deliverer *deliverer;
    kit_rounds rounds;

    ndfc_value *me;      /* from getMe; NULL until then */
    int64_t offset;      /* what the next poll acknowledges: everything below it is stored */
    int64_t next_offset; /* what it becomes once the updates in hand are stored */
    int64_t last_refused_chat;
    struct indicator *indicators;
} telegram;

/* api.c */

typedef struct api_answer {
    int status; /* 200 only with a result; 0 if nothing readable came */
    bool never_sent;
    int64_t retry_after_ms;
    const ndfc_value *result;
    ndfc_error problem; /* never holds the token */
} api_answer;

typedef struct api_call {
    const char *method;
    ndfc_value *arguments;
    int64_t timeout_ms;
    bool repeatable;
    void (*answered)(void *context, const api_answer *answer); /* may be NULL */
    void (*dropped)(void *context);                            /* as in http_request */
    void *context;
} api_call;

void api_call_take(telegram *bot, api_call call); /* takes the arguments */

/* poll.c */

void poll_begin(void *context);

/* send.c */

ndfc_handler send_reply;
kit_send_piece send_piece;

/* typing.c */

void typing_subscribe(ndfc_plugin *plugin);
void typing_stop_all(telegram *bot);

#endif
