/* What has become of a turn's drafts. A stored trace never changes, so this is read from the outbox
 * each time that one is shown. */
#include "chat/methods/reports/reports.h"
#include "chat/methods/request.h"
#include "chat/outbox/reply.h"
#include "store/replies.h"

/* Approving a draft queues a new row for each of its parts. This replaces `row` with the first of
 * those that is not sent, or else with the last. */
static void follow_parts(store *store, const reply *draft, reply_row *row)
{
    int64_t count = ndfc_count(draft->parts) ? (int64_t)ndfc_count(draft->parts) : 1;
    for (int64_t i = 0; i < count && (i == 0 || row->state == REPLY_STATE_SENT); i++) {
        reply_row part = store_reply(store, draft->queued_as + i);
        if (!part.id)
            return;
        reply_row_clear(row);
        *row = part;
    }
}

/* NULL if the draft is no longer stored. */
static ndfc_value *fate_of(store *store, const ndfc_value *written)
{
    int64_t id = ndfc_get_int(written, REPLY_DRAFT_ID_KEY);
    reply_row row = id ? store_reply(store, id) : (reply_row){0};
    if (!row.id)
        return NULL;
    reply draft = reply_unpack(row.body);
    if (draft.queued_as)
        follow_parts(store, &draft, &row);
    ndfc_value *fate = NDFC_MAP({FIELD_STATE, ndfc_text(reply_state_name(row.state))},
                                {FIELD_ERROR, ndfc_text(row.error)});
    if (draft.text && !ndfc_is(written, FIELD_TEXT, draft.text))
        ndfc_set_take(fate, FIELD_TEXT, ndfc_text(draft.text));
    reply_clear(&draft);
    reply_row_clear(&row);
    return fate;
}

/* Of several drafts, one that still needs the operator counts most, and a rejected one least. */
static int weight_of(const ndfc_value *fate)
{
    reply_state state = reply_state_named(ndfc_get_text(fate, FIELD_STATE));
    if (!fate)
        return 0;
    if (state == REPLY_STATE_REJECTED)
        return 1;
    if (state == REPLY_STATE_SENT)
        return 2;
    return state == REPLY_STATE_DRAFT ? 4 : 3;
}

void report_add_fate(store *store, ndfc_value *trace)
{
    const ndfc_value *written = ndfc_get(trace, "replies");
    const ndfc_value *chief = NULL;
    ndfc_value *replies = ndfc_list();
    for (size_t i = 0; i < ndfc_count(written); i++) {
        ndfc_value *shown = ndfc_copy(ndfc_at(written, i));
        ndfc_value *fate = fate_of(store, shown);
        if (weight_of(fate) > weight_of(chief))
            chief = fate;
        if (fate)
            ndfc_set_take(shown, "fate", fate);
        ndfc_push_take(replies, shown);
    }
    if (chief && ndfc_is(trace, FIELD_OUTCOME, outcome_name(OUTCOME_DRAFTED)))
        ndfc_set(trace, "fate", ndfc_get(chief, FIELD_STATE));
    ndfc_set_take(trace, "replies", replies);
}
