/* `private_chat`: where a person can be reached. */
#include <ndfc/text.h>

#include "daemon/parts.h"
#include "store/conversations.h"

/* Picks the person's conversation that was used last, or else the one with the first account. */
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
    ndfc_error error = {"the host is stopping"};
    bool may_pass = false;
    ndfc_value *patterns = supervisor_private_chats(
        host->supervisor, ndfc_get_text(params, "platform"), &may_pass, &error);
    if (!ndfc_size(id))
        control_refuse(request, "sender_id is empty");
    else if (ndfc_count(patterns))
        control_answer_take(request,
                            NDFC_MAP({"stream_id", choose_stream(host->store, patterns, id)}));
    else if (patterns && host->chat)
        chat_ask(host->chat, "last_private_chat", params, chat_methods_relay, request);
    else if (may_pass || host->state != HOST_READY)
        control_refuse_with_code(request, NDFC_CODE_AGAIN, error.text);
    else
        control_refuse_with_code(request, NDFC_CODE_NOT_FOUND, error.text);
    ndfc_free(patterns);
}

void private_chat_offer(host *host)
{
    control_add(host->control, "private_chat", private_chat, host);
}
