/* `erase`: stores the request, and answers when it has been carried out. */
#include <string.h>

#include "chat/conversation/run.h"
#include "chat/erasure/eraser.h"
#include "chat/methods/methods.h"
#include "store/erasure.h"

enum {
    MAX_ID_SIZE = 1024
};

/* A command that asks for an erasure must outlast it, to send its reply. */
static void mark_askers(const request *request)
{
    for (conversation *each = request->chat->conversations; each; each = each->hh.next)
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            if (each->runs[lane] && machine_called_us(each->runs[lane], request->pid) >= 0)
                each->runs[lane]->awaits_erasure = true;
}

static void stored(void *context, const char *error)
{
    request *request = context;
    request->waiter = NULL;
    if (error)
        request_refuse_for_now(request, "%s", error);
    else
        eraser_start(request->chat);
}

void method_erase(request *request, const ndfc_value *params)
{
    store *store = request->chat->store;
    const char *platform = ndfc_get_text(params, FIELD_PLATFORM);
    const char *sender = ndfc_get_text(params, FIELD_SENDER_ID);
    if (!*platform || strchr(platform, ':') || !*sender) {
        request_refuse(request, "erase needs a sender_id, and a platform, which is the part of a "
                                "stream id before its first colon");
    } else if (strlen(platform) + strlen(sender) > MAX_ID_SIZE) {
        request_refuse(request, "the platform and the sender_id are over %d bytes", MAX_ID_SIZE);
    } else if (request->chat->replayer) {
        request_answer_take(request, ndfc_map());
    } else {
        mark_askers(request);
        request->erasure = store_add_erasure(store, platform, sender);
        request->waiter = store_await(store, stored, request);
    }
}

/* An answer may end other requests, so each search starts anew. */
static request *first_asker(const chat *chat, int64_t erasure)
{
    request *each = chat->requests;
    while (each && each->erasure != erasure)
        each = each->next;
    return each;
}

void methods_answer_erasers(chat *chat, int64_t erasure, const ndfc_value *removed,
                            const char *error)
{
    for (request *each; (each = first_asker(chat, erasure));) {
        if (error)
            request_refuse_for_now(each, "%s", error);
        else
            request_answer_take(each, ndfc_share(removed));
    }
}
