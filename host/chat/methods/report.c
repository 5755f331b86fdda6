/* The reports run on a worker thread, under the rules of store/background.h. */
#include "chat/methods/report.h"

#include <inttypes.h>
#include <string.h>

#include <ndfc/json.h>

#include "base/secret.h"
#include "chat/conversation/mute.h"
#include "chat/methods/request.h"
#include "chat/methods/search.h"
#include "chat/outbox/reply.h"
#include "chat/prompt/pieces.h"
#include "chat/prompt/summary_use.h"
#include "chat/turn/turn.h"
#include "config/chats.h"
#include "llm/message.h"
#include "store/background.h"
#include "store/conversations.h"
#include "store/documents.h"
#include "store/listings.h"
#include "store/spending.h"
#include "store/timers.h"
#include "store/traces.h"
#include "store/values.h"

enum {
    USUAL_LIMIT = 50,
    MAX_LIMIT = 500,
};

static const char damaged_text[] = "[damaged]";

typedef struct query {
    store *store;
    const ndfc_value *params;
    store_filter filter;
    ndfc_error *error; /* A report fails only because what it names is not there. */
} query;

static ndfc_value *transform_take(ndfc_value *rows, ndfc_value *(*change)(const ndfc_value *row))
{
    ndfc_replace_take(&rows, ndfc_transform(rows, change));
    return rows;
}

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

static ndfc_value *list_conversations(const query *query)
{
    ndfc_value *rows = store_list_conversations(query->store, &query->filter);
    return NDFC_MAP({"total", ndfc_int(store_count_conversations(query->store, &query->filter))},
                    {"items", transform_take(rows, show_conversation)});
}

static int64_t conversation_id(const query *query)
{
    const char *stream = ndfc_get_text(query->params, FIELD_STREAM_ID);
    int64_t id = store_find_conversation(query->store, stream);
    if (!id)
        ndfc_fail(query->error, "there is no conversation %.200s", stream);
    return id;
}

/* A damaged message gets a placeholder, so that every row has the same shape. */
static ndfc_value *show_message_row(const ndfc_value *row)
{
    if (!ndfc_get_bool(row, "damaged"))
        return ndfc_share(row);
    ndfc_value *shown = ndfc_copy(row);
    ndfc_set_take(shown, "message",
                  NDFC_MAP({"id", ndfc_text(ndfc_get_text(row, "message_id"))},
                           {"sender_id", ndfc_text("")}, {"text", ndfc_text(damaged_text)},
                           {"time", ndfc_float(ndfc_get_float(row, "time"))}));
    return shown;
}

static ndfc_value *list_messages(const query *query)
{
    const ndfc_value *after = ndfc_get(query->params, FIELD_AFTER);
    if (!conversation_id(query))
        return NULL;
    ndfc_value *rows =
        after ? store_list_messages_after(query->store, &query->filter, ndfc_as_int(after))
              : store_list_messages(query->store, &query->filter);
    return transform_take(rows, show_message_row);
}

static ndfc_value *without_prompt(const ndfc_value *step)
{
    ndfc_value *shown = ndfc_copy(step);
    ndfc_unset(shown, "prompt");
    return shown;
}

static ndfc_value *damaged_trace(const ndfc_value *row)
{
    return NDFC_MAP({"time", ndfc_float((double)ndfc_get_int(row, "time") / SECOND_MS)},
                    {"ms", ndfc_float(0)}, {"outcome", ndfc_text("damaged")},
                    {"reason", ndfc_text("Its stored trace cannot be decoded.")},
                    {"tokens", ndfc_int(0)}, {"cause", ndfc_text("")},
                    {"decided_by", ndfc_text("")}, {"gate_reason", ndfc_text("")},
                    {"persona", ndfc_text("")}, {"messages", ndfc_list()}, {"replies", ndfc_list()},
                    {"steps", ndfc_list()}, {"damaged", ndfc_bool(true)});
}

static ndfc_value *show_trace(const ndfc_value *row)
{
    const ndfc_value *stored = ndfc_get(row, "body");
    ndfc_value *body = *ndfc_get_text(stored, "outcome") ? ndfc_share(stored) : damaged_trace(row);
    ndfc_value *trace = NDFC_MAP({"id", ndfc_share(ndfc_get(row, "id"))},
                                 {"stream_id", ndfc_share(ndfc_get(row, "stream_id"))});
    ndfc_set_all(trace, body);
    ndfc_free(body);
    ndfc_set_take(trace, "steps", ndfc_transform(ndfc_get(trace, "steps"), without_prompt));
    return trace;
}

static ndfc_value *list_traces(const query *query)
{
    int64_t conversation = query->filter.stream ? conversation_id(query) : 0;
    if (query->filter.stream && !conversation)
        return ndfc_list();
    return transform_take(
        store_traces(query->store, conversation, query->filter.before, query->filter.limit),
        show_trace);
}

static void add_passages(ndfc_value *prompt, store *store, int64_t conversation,
                         const ndfc_value *places, int64_t first, int64_t end)
{
    ndfc_value *rows = store_passages(store, conversation, first, end);
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        ndfc_value *message = ndfc_json(ndfc_get_text(ndfc_at(rows, i), "json"));
        if (message && ndfc_get_int(ndfc_at(rows, i), "number") == ndfc_get_int(places, "question"))
            ndfc_set(message, "content", ndfc_get(places, "text"));
        if (message)
            ndfc_unset(message, MESSAGE_VENDOR_KEY); /* reasoning is never shown */
        ndfc_push_take(prompt, message);
    }
    ndfc_free(rows);
}

/* A trace stores the numbers of a prompt's passages. This replaces them with the messages. */
static void restore_prompt(ndfc_value *step, store *store, int64_t conversation,
                           const ndfc_value *places)
{
    int64_t head = ndfc_get_int(places, "head");
    ndfc_value *brief = store_blob(store, ndfc_get_int(places, "brief"));
    ndfc_value *prompt = brief ? NDFC_LIST(ndfc_json(ndfc_get_text(brief, "system"))) : ndfc_list();
    add_passages(prompt, store, conversation, places, head, head + 1);
    add_passages(prompt, store, conversation, places, ndfc_get_int(places, "first"),
                 ndfc_get_int(places, "end"));
    ndfc_replace_take(&prompt, summary_put_into(prompt, optional_text(step, "summary")));
    ndfc_set_take(step, "prompt",
                  pieces_without(prompt, ndfc_get(places, "withheld"),
                                 ndfc_get_text(places, "stand_in"), NULL));
    ndfc_free(prompt);
    ndfc_set_take(step, "tools", ndfc_json(ndfc_get_text(brief, "tools")));
    ndfc_set(step, "images", ndfc_get(places, "images"));
    ndfc_free(brief);
}

/* The same for the number of its summary. */
static void restore_summary(ndfc_value *step, store *store, int64_t conversation)
{
    ndfc_value *summary = summary_read(store, conversation, ndfc_get_int(step, "summary"));
    ndfc_set_take(step, "summary", ndfc_text(ndfc_get_text(summary, "content")));
    ndfc_free(summary);
}

static ndfc_value *read_trace(const query *query)
{
    int64_t id = ndfc_get_int(query->params, FIELD_ID);
    ndfc_value *row = store_trace(query->store, id);
    if (!row) {
        ndfc_fail(query->error, "there is no trace %" PRId64, id);
        return NULL;
    }
    const ndfc_value *stored = ndfc_get(ndfc_get(row, "body"), "steps");
    ndfc_value *steps = ndfc_list();
    for (size_t i = 0; i < ndfc_count(stored); i++) {
        const ndfc_value *prompt = ndfc_get(ndfc_at(stored, i), "prompt");
        ndfc_value *step = ndfc_copy(ndfc_at(stored, i));
        if (ndfc_has(step, "summary"))
            restore_summary(step, query->store, ndfc_get_int(row, "conversation"));
        if (ndfc_type_of(prompt) == NDFC_TYPE_MAP)
            restore_prompt(step, query->store, ndfc_get_int(row, "conversation"), prompt);
        ndfc_push_take(steps, step);
    }
    ndfc_value *trace = show_trace(row);
    ndfc_set_take(trace, "steps", steps);
    ndfc_free(row);
    return trace;
}

static ndfc_value *list_activity(const query *query)
{
    int64_t hours = ndfc_get_int(query->params, FIELD_HOURS);
    return store_list_activity(query->store, hours > 0 ? hours : 24);
}

static ndfc_value *list_costs(const query *query)
{
    int64_t days = ndfc_get_int(query->params, FIELD_DAYS);
    if (query->filter.stream && !conversation_id(query))
        return NULL;
    return store_list_spending(query->store, &query->filter, days > 0 ? days : 30);
}

static ndfc_value *list_records(const query *query)
{
    store_filter filter = query->filter;
    filter.state = optional_text(query->params, FIELD_STATUS);
    return transform_take(store_list_records(query->store, &filter), show_message_row);
}

static ndfc_value *show_reply(const ndfc_value *row, const char *tag)
{
    reply reply = reply_unpack(ndfc_get(row, "body"));
    ndfc_value *shown = ndfc_copy(row);
    ndfc_unset(shown, "body");
    ndfc_set_take(shown, FIELD_TEXT,
                  ndfc_text(ndfc_get_bool(row, "damaged") ? damaged_text : reply.text));
    ndfc_set_take(shown, FIELD_ATTACHMENTS,
                  reply.attachments ? ndfc_share(reply.attachments) : ndfc_list());
    ndfc_set_take(shown, FIELD_PERSONA, ndfc_text(reply.persona));
    ndfc_set(shown, FIELD_TRIGGER, reply.trigger);
    ndfc_set_take(shown, FIELD_REPLY_ID, ndfc_textf("%s-%" PRId64, tag, ndfc_get_int(row, "id")));
    ndfc_set_take(shown, FIELD_PART, ndfc_int(reply.part));
    ndfc_set_take(shown, FIELD_PARTS, ndfc_int(reply.part_count ? reply.part_count : 1));
    reply_clear(&reply);
    return shown;
}

static ndfc_value *list_replies(const query *query)
{
    ndfc_value *tag = store_load(query->store, STORE_TAG_KEY);
    ndfc_value *rows = store_list_replies(query->store, &query->filter);
    ndfc_value *replies = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++)
        ndfc_push_take(replies, show_reply(ndfc_at(rows, i), ndfc_as_text(tag)));
    ndfc_free(rows);
    ndfc_free(tag);
    return replies;
}

typedef ndfc_value *page_reader(store *store, const store_filter *filter, const char *cursor);

static ndfc_value *read_page(const query *query, const store_filter *filter, page_reader *read)
{
    const char *after = ndfc_get_text(query->params, FIELD_AFTER);
    ndfc_value *rows = read(query->store, filter, after);
    if (!rows)
        ndfc_fail(query->error, "there is no cursor \"%.200s\"; start with an empty text", after);
    return rows;
}

static ndfc_value *list_states(const query *query)
{
    if (ndfc_get(query->params, FIELD_AFTER))
        return read_page(query, &query->filter, store_list_states_after);
    return store_list_states(query->store, &query->filter);
}

static ndfc_value *list_timers(const query *query)
{
    store_filter filter = query->filter;
    filter.plugin = optional_text(query->params, FIELD_NAME);
    filter.search = optional_text(query->params, FIELD_KEY);
    if (ndfc_get(query->params, FIELD_AFTER))
        return read_page(query, &filter, store_list_timers_after);
    return store_list_timers(query->store, &filter);
}

static ndfc_value *list_documents(const query *query)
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
        (filter.stream && !conversation_id(query)))
        return NULL;
    return store_list_documents(query->store, &filter);
}

static ndfc_value *find_private_chat(const query *query)
{
    ndfc_value *stream = store_last_private_chat(
        query->store, ndfc_get_text(query->params, FIELD_PLATFORM), query->filter.sender);
    if (!stream)
        ndfc_fail(query->error, "they have not written to the bot in private, and the adapter "
                                "reports no private_chats");
    return stream ? NDFC_MAP({FIELD_STREAM_ID, stream}) : NULL;
}

/* Only for report_ask: a running host has method_search. */
static ndfc_value *find_messages(const query *query)
{
    return search_ask(query->store, query->params, query->error);
}

static ndfc_value *read_totals(const query *query)
{
    return store_totals(query->store);
}

static ndfc_value *read_asked(store *store, const ndfc_value *asked, ndfc_error *error);

/* Passages are stored as the model read them, so a prompt is redacted on its way out. */
static const store_query listing = {STORE_LISTINGS, read_asked};
static const store_query redacted = {STORE_LISTINGS, read_asked, secret_redact_value};
static const store_query totals = {STORE_TOTALS, read_asked};

typedef struct report {
    const char *name;
    ndfc_value *(*read)(const query *query);
    const store_query *kind;
} report;

static const report *find(const char *name)
{
    static const report reports[] = {
        {"conversations", list_conversations, &listing},
        {"messages", list_messages, &listing},
        {"search", find_messages, &listing},
        {"traces", list_traces, &listing},
        {"trace", read_trace, &redacted},
        {"activity", list_activity, &listing},
        {"costs", list_costs, &listing},
        {"records", list_records, &listing},
        {"replies", list_replies, &listing},
        {"state", list_states, &listing},
        {"jobs", list_timers, &listing},
        {"documents", list_documents, &listing},
        {"last_private_chat", find_private_chat, &listing},
        {"totals", read_totals, &totals},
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
    int64_t limit = ndfc_get_int(params, FIELD_LIMIT);
    query query = {store, params, .error = error};
    query.filter = (store_filter){
        .stream = optional_text(params, FIELD_STREAM_ID),
        .search = optional_text(params, FIELD_SEARCH),
        .state = optional_text(params, FIELD_STATE),
        .plugin = optional_text(params, FIELD_PLUGIN),
        .sender = optional_text(params, FIELD_SENDER_ID),
        .before = ndfc_get(params, FIELD_BEFORE) ? ndfc_get_int(params, FIELD_BEFORE) : INT64_MAX,
        .limit = limit > 0 ? limit : USUAL_LIMIT,
        .offset = ndfc_get_int(params, FIELD_OFFSET),
    };
    if (limit > MAX_LIMIT)
        query.filter.limit = MAX_LIMIT;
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
        find(method)->read == list_conversations ? end_conversations : end_request, request);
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
