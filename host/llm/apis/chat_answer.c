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

static const ndfc_value *usage_in(const ndfc_value *event)
{
    const ndfc_value *holders[] = {event, first_choice(event), ndfc_get(event, "x_groq")};
    for (size_t i = 0; i < NDFC_COUNT(holders); i++)
        if (ndfc_count(ndfc_get(holders[i], "usage")))
            return ndfc_get(holders[i], "usage");
    return NULL;
}

ndfc_value *chat_join(const ndfc_value *events)
{
    ndfc_value *pieces = ndfc_list();
    const ndfc_value *usage = NULL;
    const char *reason = "";
    bool is_done = ndfc_count(events) == 1 && ndfc_get(first_choice(ndfc_at(events, 0)), "message");
    for (size_t i = 0; i < ndfc_count(events); i++) {
        const ndfc_value *event = ndfc_at(events, i);
        const ndfc_value *choice = first_choice(event);
        if (ndfc_get(choice, "delta"))
            ndfc_push_take(pieces, piece_of(ndfc_get(choice, "delta")));
        else if (ndfc_get(choice, "message"))
            ndfc_replace_take(&pieces, NDFC_LIST(piece_of(ndfc_get(choice, "message"))));
        if (*ndfc_get_text(choice, "finish_reason"))
            reason = ndfc_get_text(choice, "finish_reason");
        usage = usage_in(event) ? usage_in(event) : usage;
        /* Usage with no choice is the last event, and the only sign of the end at some relays. */
        is_done = is_done || stream_is_done(event) ||
                  (i + 1 == ndfc_count(events) && !choice &&
                   ndfc_get_int(usage_in(event), "completion_tokens"));
    }
    ndfc_value *message = *reason || (is_done && ndfc_count(pieces)) ? deltas_join(pieces) : NULL;
    bool is_paid_for = usage && ndfc_count(pieces);
    ndfc_free(pieces);
    if (message)
        return translate_completion_take(message, reason, ndfc_share(usage));
    return is_paid_for ? translate_completion_take(ndfc_map(), "error", ndfc_share(usage)) : NULL;
}
