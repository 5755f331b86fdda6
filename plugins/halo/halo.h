/* What the files of the Halo adapter share. */
#ifndef PLUGINS_HALO_HALO_H
#define PLUGINS_HALO_HALO_H

#include "plugins/kit/adapter.h"
#include "plugins/kit/rounds.h"
#include "proto/net/http.h"

typedef struct halo {
    kit_adapter adapter;
    ndfc_plugin *plugin;
    char *base_url;
    char *token;
    http_client *http;
    kit_rounds rounds;
    bool is_too_old;
    struct poller *poller;
} halo;

/* api.c */

#define API_CONTENT "/apis/content.halo.run/v1alpha1/"

char *api_item_path(const char *plural, const char *name);

/* `request` lacks only its URL and token. */
void api_send_take(const halo *blog, char *path, http_request request, http_responded *responded,
                   void *context);

/* The body of a successful response that has `key`. Otherwise NULL, with the cause in `problem`. */
ndfc_value *api_read(const halo *blog, const http_response *response, const char *key,
                     ndfc_error *problem);

/* poll.c */

void poll_start(halo *blog);
void poll_stop(halo *blog);

/* send.c */

ndfc_handler send_reply;
kit_send_piece send_piece;

#endif
