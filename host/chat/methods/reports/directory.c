/* The reports that list conversations and people, and what is kept about them. */
#include "store/directory.h"
#include "chat/conversation/mute.h"
#include "chat/methods/reports/reports.h"
#include "chat/methods/request.h"
#include "chat/methods/search.h"
#include "chat/turn/turn.h"
#include "store/documents.h"
#include "store/erasure.h"
#include "store/timers.h"

static ndfc_value *show_conversation(const report_query *query, const ndfc_value *row)
{
    const ndfc_value *memory = ndfc_get(row, "memory");
    int64_t cooldown_ms = ndfc_get_int(ndfc_get(memory, "session"), "cooldown_ms");
    int64_t muted_ms = ndfc_get_int(row, "muted_until");
    ndfc_value *shown = ndfc_copy(row);
    ndfc_unset(shown, "memory");
    ndfc_set_take(shown, "mute", mute_show(ndfc_get(row, "mute")));
    ndfc_set_take(shown, "phase", ndfc_text(turn_phase_name(ndfc_get(memory, "turn"))));
    ndfc_set_take(shown, "cooldown_until", chat_seconds_or_nil(cooldown_ms));
    ndfc_set_take(shown, "muted_until", chat_seconds_or_nil(muted_ms));
    ndfc_value *description = store_describe_conversation(
        query->store, ndfc_get_text(row, FIELD_STREAM_ID), query->filter.find);
    ndfc_set_all(shown, description);
    ndfc_free(description);
    return shown;
}

static ndfc_value *page_take(int64_t total, ndfc_value *items)
{
    return NDFC_MAP({"total", ndfc_int(total)}, {"items", items});
}

ndfc_value *report_conversations(const report_query *query)
{
    ndfc_value *rows = store_list_conversations(query->store, &query->filter);
    ndfc_value *items = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++)
        ndfc_push_take(items, show_conversation(query, ndfc_at(rows, i)));
    ndfc_free(rows);
    return page_take(store_count_conversations(query->store, &query->filter), items);
}

ndfc_value *report_people(const report_query *query)
{
    if (query->filter.sender && !query->filter.platform) {
        ndfc_fail(query->error, "sender_id needs a platform");
        return NULL;
    }
    return page_take(store_count_people(query->store, &query->filter),
                     store_list_people(query->store, &query->filter));
}

ndfc_value *report_erasure(const report_query *query)
{
    return erasure_preview(query->store, ndfc_get_text(query->params, FIELD_PLATFORM),
                           ndfc_get_text(query->params, FIELD_SENDER_ID));
}

ndfc_value *report_notes(const report_query *query)
{
    return page_take(store_count_notes(query->store, &query->filter),
                     store_list_notes(query->store, &query->filter));
}

typedef ndfc_value *page_reader(store *store, const store_filter *filter, const char *cursor);

static ndfc_value *read_page(const report_query *query, const store_filter *filter,
                             page_reader *read)
{
    const char *after = ndfc_get_text(query->params, FIELD_AFTER);
    ndfc_value *rows = read(query->store, filter, after);
    if (!rows)
        ndfc_fail(query->error, "there is no cursor \"%.200s\"; start with an empty text", after);
    return rows;
}

ndfc_value *report_states(const report_query *query)
{
    if (ndfc_get(query->params, FIELD_AFTER))
        return read_page(query, &query->filter, store_list_states_after);
    return store_list_states(query->store, &query->filter);
}

ndfc_value *report_jobs(const report_query *query)
{
    store_filter filter = query->filter;
    filter.plugin = optional_text(query->params, FIELD_NAME);
    filter.search = optional_text(query->params, FIELD_KEY);
    if (ndfc_get(query->params, FIELD_AFTER))
        return read_page(query, &filter, store_list_timers_after);
    return store_list_timers(query->store, &filter);
}

ndfc_value *report_documents(const report_query *query)
{
    document_filter filter = {
        .stream = query->filter.stream,
        .shelf = optional_text(query->params, FIELD_SHELF),
        .is_prefix = ndfc_get_bool(query->params, FIELD_PREFIX),
        .first_parts = ndfc_get_bool(query->params, FIELD_FIRST_PARTS),
        .after = ndfc_get_int(query->params, FIELD_AFTER),
        .limit = query->filter.limit,
    };
    if (!check_stream_is_named(query->params, query->error) ||
        (filter.stream && !report_conversation_id(query)))
        return NULL;
    return store_list_documents(query->store, &filter);
}

ndfc_value *report_private_chat(const report_query *query)
{
    ndfc_value *stream = store_last_private_chat(
        query->store, ndfc_get_text(query->params, FIELD_PLATFORM), query->filter.sender);
    if (!stream)
        ndfc_fail(query->error, "they have not written to the bot in private, and the adapter "
                                "reports no private_chats");
    return stream ? NDFC_MAP({FIELD_STREAM_ID, stream}) : NULL;
}
