/* Keeps the list of troubles across restarts and announces it, and says where a person can be told
 * of it. */
#include <stdlib.h>

#include <ndfc/text.h>

#include "daemon/parts.h"
#include "store/conversations.h"
#include "store/values.h"

static const char stored_key[] = "host:troubles";

static void on_changed(void *context)
{
    host *host = context;
    if (!host->chat)
        return;
    const ndfc_value *list = troubles_list(host->troubles);
    ndfc_value *stored = store_load(host->store, stored_key);
    if ((ndfc_count(list) || stored) && !ndfc_equal(list, stored))
        store_save(host->store, stored_key, ndfc_count(list) ? list : NULL);
    ndfc_free(stored);
    if (host->state != HOST_STARTING)
        chat_announce_troubles(host->chat);
}

void alarms_open(host *host)
{
    ndfc_value *stored = store_load(host->store, stored_key);
    host->troubles = troubles_new(host->clock, stored, on_changed, host);
    ndfc_free(stored);
}

/* The conversation that was used last, or else the first account's. */
static ndfc_value *choose_stream(store *store, const ndfc_value *patterns, const ndfc_value *id)
{
    ndfc_value *values = NDFC_MAP({"id", ndfc_share(id)});
    ndfc_value *chosen = NULL;
    int64_t latest = -1;
    for (size_t i = 0; i < ndfc_count(patterns); i++) {
        ndfc_value *stream =
            ndfc_text_take(ndfc_render(ndfc_as_text(ndfc_at(patterns, i)), values));
        ndfc_value *row = store_conversation(store, ndfc_as_text(stream));
        if (ndfc_get_int(row, "time") > latest) {
            latest = ndfc_get_int(row, "time");
            ndfc_replace_take(&chosen, ndfc_share(stream));
        }
        ndfc_free(row);
        ndfc_free(stream);
    }
    ndfc_free(values);
    return chosen;
}

static void private_chat(void *context, control_request *request, const ndfc_value *params)
{
    const host *host = context;
    const ndfc_value *id = ndfc_get(params, "sender_id");
    ndfc_error error;
    bool may_pass = false;
    const ndfc_value *patterns = supervisor_private_chats(
        host->supervisor, ndfc_get_text(params, "platform"), &may_pass, &error);
    if (!ndfc_size(id))
        control_refuse(request, "sender_id is empty");
    else if (patterns)
        control_answer_take(request,
                            NDFC_MAP({"stream_id", choose_stream(host->store, patterns, id)}));
    else if (may_pass || host->state != HOST_READY)
        control_refuse_with_code(request, NDFC_CODE_AGAIN, error.text);
    else
        control_refuse_with_code(request, NDFC_CODE_NOT_FOUND, error.text);
}

void alarms_offer(host *host)
{
    control_add(host->control, "private_chat", private_chat, host);
}
