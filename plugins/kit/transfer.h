/* One request of http.h as a libcurl handle: its options, its limits and its answer. */
#ifndef PLUGINS_KIT_TRANSFER_H
#define PLUGINS_KIT_TRANSFER_H

#include <ndfc/text.h>

#include "plugins/kit/http.h"
#include "plugins/kit/libcurl.h"

typedef struct transfer {
    CURL *easy; /* NULL if there is no libcurl */
    struct curl_slist *headers;
    ndfc_buffer body;
    size_t max_bytes;
    bool was_connected;
    bool was_too_large;
    bool was_private;
    kit_responded *responded;
    void (*dropped)(void *context);
    void *context;
    struct transfer *prev, *next;
} transfer;

transfer *transfer_new(const kit_request *request, kit_responded *responded, void *context);
void transfer_free(transfer *transfer);

/* Calls `responded` with what came of it. */
void transfer_respond(const transfer *transfer, CURLcode result);

#endif
