/* A method call that is yet to be answered. Each way to end it frees it. */
#ifndef HOST_CHAT_METHODS_REQUEST_H
#define HOST_CHAT_METHODS_REQUEST_H

#include "chat/chat.h"
#include "chat/conversation/shared.h"
#include "hook/seam.h"

typedef struct request request;

typedef struct plugin_call {
    seam_scope scope;
    seam seam;
} plugin_call;

struct request {
    chat *chat;
    chat_answered *answered;
    void *context;
    int pid; /* of the process that asks, or 0 */

    ndfc_value *kept; /* its answer until that is stored, or what a model call needs afterwards */
    store_waiter *waiter;
    plugin_call *call;
    model_call *asking;
    int64_t began_us; /* when that model call began */
    lane lane;        /* the lane whose trace records that model call */
    int64_t erasure;  /* the id of the erasure that it waits for, or 0 */

    request **list;
    request *prev, *next;
};

request *request_new(chat *chat, chat_answered *answered, void *context);
void request_move(request *request, struct request **list);

/* How many rows a listing or a search with these params gives at most. */
int64_t request_limit(const ndfc_value *params);

/* The conversation that `params` names. If there is none, this refuses the request. */
conversation *request_conversation(request *request, const ndfc_value *params);

void request_answer_take(request *request, ndfc_value *answer);
void request_answer_read_take(request *request, ndfc_value *answer); /* unless reading failed */
void request_answer_when_stored_take(request *request, ndfc_value *answer);
void request_refuse(request *request, const char *format, ...) NDFC_PRINTF(2, 3);

/* A refusal that may pass. Its text starts with "try again: ", which older plugins look for. */
void request_refuse_for_now(request *request, const char *format, ...) NDFC_PRINTF(2, 3);

void request_refuse_not_found(request *request, const char *format, ...) NDFC_PRINTF(2, 3);
void request_refuse_as_full(request *request, const char *format, ...) NDFC_PRINTF(2, 3);

void request_refuse_as_overtaken(request *request, const char *error);

/* For a chat with `enabled = false`. It names the section that says so. */
void request_refuse_as_off(request *request, const char *stream);

#endif
