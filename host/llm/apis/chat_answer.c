/* A chat completion that comes as events. */
#include "llm/apis/api.h"
#include "llm/apis/deltas.h"
#include "llm/apis/translate.h"
#include "llm/message.h"
#include "llm/stream.h"

/* Content that comes as parts in some events and as text in others is all made text. */
static ndfc_value *piece_of(const ndfc_value *delta)
{
    const ndfc_value *content = ndfc_get(delta, "content");
    if (ndfc_type_of(content) != NDFC_TYPE_LIST)
        return ndfc_share(delta);
    ndfc_value *piece = ndfc_copy(delta);
    ndfc_set_take(piece, "content", ndfc_text_take(message_content_text(content)));
    return piece;
}

static const ndfc_value *first_choice(const ndfc_value *event)
{
    const ndfc_value *choice = ndfc_at(ndfc_get(event, "choices"), 0);
    return ndfc_get_int(choice, "index") == 0 ? choice : NULL;
}

ndfc_value *chat_join(const ndfc_value *events)
{
    ndfc_value *pieces = ndfc_list();
    const ndfc_value *usage = NULL;
    const char *reason = "";
    bool is_done = false;
    for (size_t i = 0; i < ndfc_count(events); i++) {
        const ndfc_value *event = ndfc_at(events, i);
        const ndfc_value *choice = first_choice(event);
        if (ndfc_get(choice, "delta"))
            ndfc_push_take(pieces, piece_of(ndfc_get(choice, "delta")));
        else if (ndfc_get(choice, "message"))
            ndfc_replace_take(&pieces, NDFC_LIST(piece_of(ndfc_get(choice, "message"))));
        if (*ndfc_get_text(choice, "finish_reason"))
            reason = ndfc_get_text(choice, "finish_reason");
        if (ndfc_count(ndfc_get(choice, "usage")))
            usage = ndfc_get(choice, "usage");
        if (ndfc_count(ndfc_get(event, "usage")))
            usage = ndfc_get(event, "usage");
        is_done = is_done || stream_is_done(event);
    }
    ndfc_value *message = *reason || (is_done && ndfc_count(pieces)) ? deltas_join(pieces) : NULL;
    ndfc_free(pieces);
    return message ? translate_completion_take(message, reason, ndfc_share(usage)) : NULL;
}
