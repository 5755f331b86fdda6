/* Reads a report's params, and runs it on the store's worker. The reports are in reports/. */
#include "chat/methods/report.h"

#include <string.h>

#include "chat/methods/reports/reports.h"
#include "chat/methods/request.h"
#include "chat/methods/search.h"
#include "config/chats.h"
#include "proto/secret.h"
#include "store/background.h"

ndfc_value *report_rows_take(ndfc_value *rows, ndfc_value *(*change)(const ndfc_value *row))
{
    ndfc_replace_take(&rows, ndfc_transform(rows, change));
    return rows;
}

int64_t report_conversation_id(const report_query *query)
{
    const char *stream = ndfc_get_text(query->params, FIELD_STREAM_ID);
    int64_t id = store_find_conversation(query->store, stream);
    if (!id)
        ndfc_fail(query->error, "there is no conversation %.200s", stream);
    return id;
}

/* Only for report_ask: a running host has method_search. */
static ndfc_value *find_messages(const report_query *query)
{
    return search_ask(query->store, query->params, query->error);
}

static ndfc_value *read_asked(store *store, const ndfc_value *asked, ndfc_error *error);

/* Passages are stored as the model read them, so a prompt is redacted on its way out. */
static const store_query listing = {STORE_LISTINGS, read_asked};
static const store_query redacted = {STORE_LISTINGS, read_asked, secret_redact_value};
static const store_query totals = {STORE_TOTALS, read_asked};

typedef struct report {
    const char *name;
    ndfc_value *(*read)(const report_query *query);
    const store_query *kind;
} report;

static const report *find(const char *name)
{
    static const report reports[] = {
        {"conversations", report_conversations, &listing},
        {"people", report_people, &listing},
        {"notes", report_notes, &listing},
        {"preview_erase", report_erasure, &listing},
        {"messages", report_messages, &listing},
        {"search", find_messages, &listing},
        {"traces", report_traces, &listing},
        {"trace", report_trace, &redacted},
        {"activity", report_activity, &listing},
        {"costs", report_costs, &listing},
        {"records", report_records, &listing},
        {"unanswered", report_unanswered, &listing},
        {"replies", report_replies, &listing},
        {"state", report_states, &listing},
        {"jobs", report_jobs, &listing},
        {"documents", report_documents, &listing},
        {"last_private_chat", report_private_chat, &listing},
        {"totals", report_totals, &totals},
    };
    for (size_t i = 0; i < NDFC_COUNT(reports); i++)
        if (strcmp(reports[i].name, name) == 0)
            return &reports[i];
    return NULL;
}

bool report_has_method(const char *method)
{
    return find(method) != NULL;
}

static ndfc_value *read_report(store *store, const char *method, const ndfc_value *params,
                               ndfc_error *error)
{
    report_query query = {store, params, .error = error};
    query.filter = (store_filter){
        .stream = optional_text(params, FIELD_STREAM_ID),
        .search = optional_text(params, FIELD_SEARCH),
        .find = optional_text(params, FIELD_FIND),
        .platform = optional_text(params, FIELD_PLATFORM),
        .state = optional_text(params, FIELD_STATE),
        .plugin = optional_text(params, FIELD_PLUGIN),
        .sender = optional_text(params, FIELD_SENDER_ID),
        .before = ndfc_get(params, FIELD_BEFORE) ? ndfc_get_int(params, FIELD_BEFORE) : INT64_MAX,
        .limit = request_limit(params),
        .offset = ndfc_get_int(params, FIELD_OFFSET),
    };
    return find(method)->read(&query);
}

static ndfc_value *read_asked(store *store, const ndfc_value *asked, ndfc_error *error)
{
    return read_report(store, ndfc_get_text(asked, "method"), ndfc_get(asked, "params"), error);
}

static void end_request(void *context, const ndfc_value *answer, const char *error, bool again)
{
    request *request = context;
    request->waiter = NULL;
    if (answer)
        request_answer_take(request, ndfc_share(answer));
    else if (again)
        request_refuse_for_now(request, "%s", error);
    else
        request_refuse_not_found(request, "%s", error);
}

/* The config belongs to the loop's thread, so this part is not the worker's. */
static void end_conversations(void *context, const ndfc_value *answer, const char *error,
                              bool again)
{
    const request *request = context;
    const ndfc_value *rows = ndfc_get(answer, "items");
    ndfc_value *whole = answer ? ndfc_copy(answer) : NULL;
    ndfc_value *items = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        ndfc_value *item = ndfc_copy(ndfc_at(rows, i));
        chat_config own = config_chat(request->chat->config, ndfc_get_text(item, FIELD_STREAM_ID));
        ndfc_set_take(item, "enabled", ndfc_bool(own.enabled));
        ndfc_push_take(items, item);
    }
    if (whole)
        ndfc_set(whole, "items", items);
    end_request(context, whole, error, again);
    ndfc_free(items);
    ndfc_free(whole);
}

void report_answer(request *request, const char *method, const ndfc_value *params)
{
    ndfc_value *asked = NDFC_MAP({"method", ndfc_text(method)}, {"params", ndfc_share(params)});
    request->waiter = store_read(
        request->chat->store, find(method)->kind, asked,
        find(method)->read == report_conversations ? end_conversations : end_request, request);
    ndfc_free(asked);
}

ndfc_value *report_ask(store *store, const char *method, const ndfc_value *params,
                       ndfc_error *error)
{
    const store_query *kind = find(method)->kind;
    ndfc_value *answer = read_report(store, method, params, error);
    if (store_is_spoiled(store)) {
        ndfc_fail(error, "%s", store_error(store));
        ndfc_replace_take(&answer, NULL);
    }
    if (answer && kind->finish)
        ndfc_replace_take(&answer, kind->finish(answer));
    return answer;
}
