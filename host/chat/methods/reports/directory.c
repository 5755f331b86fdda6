/* The reports that list conversations, and what is kept about them. */
#include "chat/conversation/mute.h"
#include "chat/methods/reports/reports.h"
#include "chat/methods/request.h"
#include "chat/methods/search.h"
#include "chat/turn/turn.h"
#include "store/documents.h"
#include "store/timers.h"

static ndfc_value *show_conversation(const ndfc_value *row)
{
    const ndfc_value *memory = ndfc_get(row, "memory");
    int64_t cooldown_ms = ndfc_get_int(ndfc_get(memory, "session"), "cooldown_ms");
    int64_t muted_ms = ndfc_get_int(row, "muted_until");
    ndfc_value *shown = ndfc_copy(row);
    ndfc_unset(shown, "memory");
    ndfc_set_take(shown, "mute", mute_show(ndfc_get(row, "mute")));
    ndfc_set_take(shown, "phase", ndfc_text(turn_phase_name(ndfc_get(memory, "turn"))));
    ndfc_set_take(shown, "cooldown_until",
                  cooldown_ms ? ndfc_float((double)cooldown_ms / SECOND_MS) : NULL);
    ndfc_set_take(shown, "muted_until", muted_ms ? ndfc_float((double)muted_ms / SECOND_MS) : NULL);
    return shown;
}

ndfc_value *report_conversations(const report_query *query)
{
    ndfc_value *rows = store_list_conversations(query->store, &query->filter);
    return NDFC_MAP({"total", ndfc_int(store_count_conversations(query->store, &query->filter))},
                    {"items", report_rows_take(rows, show_conversation)});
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
