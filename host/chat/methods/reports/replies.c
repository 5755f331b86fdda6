/* The reports of replies, and of the attempts to answer. */
#include <inttypes.h>

#include "chat/methods/reports/reports.h"
#include "chat/methods/request.h"
#include "chat/outbox/reply.h"
#include "store/records.h"
#include "store/values.h"

ndfc_value *report_records(const report_query *query)
{
    store_filter filter = query->filter;
    filter.state = optional_text(query->params, FIELD_STATUS);
    return report_rows_take(store_list_records(query->store, &filter), report_message_row);
}

ndfc_value *report_unanswered(const report_query *query)
{
    ndfc_value *rows = store_list_unanswered(query->store, &query->filter);
    return NDFC_MAP({"total", ndfc_int(store_count_unanswered(query->store, query->filter.stream))},
                    {"items", report_rows_take(rows, report_message_row)});
}

static ndfc_value *text_of_part(const ndfc_value *part)
{
    return ndfc_text(part_text(part));
}

static ndfc_value *show_reply(const ndfc_value *row, const char *tag)
{
    reply reply = reply_unpack(ndfc_get(row, "body"));
    ndfc_value *shown = ndfc_copy(row);
    ndfc_unset(shown, "body");
    ndfc_set_take(shown, FIELD_TEXT,
                  ndfc_text(ndfc_get_bool(row, "damaged") ? REPORT_DAMAGED_TEXT : reply.text));
    ndfc_set_take(shown, FIELD_ATTACHMENTS,
                  reply.attachments ? ndfc_share(reply.attachments) : ndfc_list());
    ndfc_set_take(shown, FIELD_PERSONA, ndfc_text(reply.persona));
    ndfc_set(shown, FIELD_TRIGGER, reply.trigger);
    ndfc_set_take(shown, FIELD_REPLY_ID, ndfc_textf("%s-%" PRId64, tag, ndfc_get_int(row, "id")));
    ndfc_set_take(shown, FIELD_PART, ndfc_int(reply.part));
    ndfc_set_take(shown, FIELD_PARTS, ndfc_int(reply.part_count ? reply.part_count : 1));
    if (ndfc_count(reply.parts))
        ndfc_set_take(shown, "part_texts", ndfc_transform(reply.parts, text_of_part));
    reply_clear(&reply);
    return shown;
}

ndfc_value *report_replies(const report_query *query)
{
    ndfc_value *tag = store_load(query->store, STORE_TAG_KEY);
    const ndfc_value *after = ndfc_get(query->params, FIELD_AFTER);
    ndfc_value *rows =
        after ? store_list_replies_after(query->store, &query->filter, ndfc_as_int(after))
              : store_list_replies(query->store, &query->filter);
    ndfc_value *replies = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++)
        ndfc_push_take(replies, show_reply(ndfc_at(rows, i), ndfc_as_text(tag)));
    ndfc_free(rows);
    ndfc_free(tag);
    return replies;
}
