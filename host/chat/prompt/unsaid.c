#include "chat/prompt/unsaid.h"

enum {
    SENT_AMONG = 1000, /* the first messages since the last turn, where its drafts stand */
};

static bool is_draft_at(const session *session, size_t index, const ndfc_value *message)
{
    return index < ndfc_count(session->drafts) && message_is_scripted(message) &&
           ndfc_as_int(ndfc_at(session->drafts, index)) ==
               session_draft_hash(message_text(message));
}

bool unsaid_is_in_context(const run *run)
{
    const conversation *conversation = run->conversation;
    const session *session = &conversation->session;
    if (!session->drafts)
        return false;
    message_rows rows = store_own_among(run->chat->store, conversation->id, session->shown_seq,
                                        run->trace.horizon, SENT_AMONG);
    size_t sent = 0;
    for (size_t i = 0; i < rows.count; i++)
        sent += is_draft_at(session, sent, rows.items[i].message);
    message_rows_clear(&rows);
    return sent < ndfc_count(session->drafts);
}

bool unsaid_was_drafted(const session *session, const ndfc_value *message)
{
    for (size_t i = 0; i < ndfc_count(session->drafts); i++)
        if (is_draft_at(session, i, message))
            return true;
    return false;
}
