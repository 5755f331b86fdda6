/* The reports of a conversation's messages and turns. */
#include <inttypes.h>

#include <ndfc/json.h>

#include "chat/conversation/trace.h"
#include "chat/methods/reports/reports.h"
#include "chat/methods/request.h"
#include "chat/prompt/pieces.h"
#include "chat/prompt/summary_use.h"
#include "llm/message.h"
#include "store/conversations.h"
#include "store/revisions.h"
#include "store/traces.h"
#include "store/values.h"

enum {
    MAX_TURNS = 20 /* beside one message, which any number of notices and jobs may follow */
};

/* A damaged message gets a placeholder, so that every row has the same shape. */
ndfc_value *report_message_row(const ndfc_value *row)
{
    if (!ndfc_get_bool(row, "damaged"))
        return ndfc_share(row);
    ndfc_value *shown = ndfc_copy(row);
    ndfc_set_take(shown, "message",
                  NDFC_MAP({"id", ndfc_text(ndfc_get_text(row, "message_id"))},
                           {"sender_id", ndfc_text("")}, {"text", ndfc_text(REPORT_DAMAGED_TEXT)},
                           {"time", ndfc_float(ndfc_get_float(row, "time"))}));
    return shown;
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

static ndfc_value *notice_of(const ndfc_value *job)
{
    const ndfc_value *event = ndfc_get(job, "event");
    ndfc_value *data = ndfc_copy(ndfc_get(event, FIELD_DATA));
    ndfc_unset(data, "event"); /* the platform's own, which can be large */
    ndfc_value *notice =
        NDFC_MAP({FIELD_KIND, ndfc_share(ndfc_get(event, FIELD_KIND))}, {FIELD_DATA, data});
    ndfc_set_all(notice, ndfc_get(job, "trigger"));
    return notice;
}

static ndfc_value *show_trace(store *store, const ndfc_value *row)
{
    const ndfc_value *stored = ndfc_get(row, "body");
    ndfc_value *body = *ndfc_get_text(stored, "outcome") ? ndfc_share(stored) : damaged_trace(row);
    ndfc_value *trace = NDFC_MAP({"id", ndfc_share(ndfc_get(row, "id"))},
                                 {"stream_id", ndfc_share(ndfc_get(row, "stream_id"))});
    ndfc_set_all(trace, body);
    ndfc_free(body);
    ndfc_set_take(trace, "steps", ndfc_transform(ndfc_get(trace, "steps"), without_prompt));
    const ndfc_value *job = ndfc_get(trace, TRACE_JOB_KEY);
    if (job && ndfc_is(trace, "cause", cause_names[CAUSE_NOTICE]))
        ndfc_set_take(trace, "notice", notice_of(job));
    report_add_fate(store, trace);
    return trace;
}

ndfc_value *report_traces(const report_query *query)
{
    int64_t conversation = query->filter.stream ? report_conversation_id(query) : 0;
    if (query->filter.stream && !conversation)
        return ndfc_list();
    bool wants_all = ndfc_get_bool(query->params, FIELD_NOTICES);
    ndfc_value *traces = ndfc_list();
    int64_t before = query->filter.before;
    for (bool has_more = true; has_more;) {
        ndfc_value *rows = store_traces(query->store, conversation, before, query->filter.limit);
        has_more = ndfc_count(rows) > 0;
        for (size_t i = 0; has_more && i < ndfc_count(rows); i++) {
            const ndfc_value *row = ndfc_at(rows, i);
            if (wants_all || store_trace_is_turn(ndfc_get(row, "body")))
                ndfc_push_take(traces, show_trace(query->store, row));
            before = ndfc_get_int(row, "id");
            has_more = (int64_t)ndfc_count(traces) < query->filter.limit;
        }
        ndfc_free(rows);
    }
    return traces;
}

/* Messages with their turns */

/* Adds nothing for a turn whose own message is gone, since it would seem to be about this one. */
static void add_turn(ndfc_value *turns, store *store, const ndfc_value *place, int64_t seq)
{
    static const char *const brief[] = {
        "id",       "time",  "ms",     FIELD_OUTCOME,    FIELD_REASON,      FIELD_TOKENS,
        FIELD_COST, "cause", "notice", FIELD_DECIDED_BY, FIELD_GATE_REASON, "fate",
        NULL,
    };
    ndfc_value *row = store_trace(store, ndfc_get_int(place, "id"));
    ndfc_value *trace = row ? show_trace(store, row) : NULL;
    if (trace && (ndfc_get_int(place, "seq") == seq || !ndfc_count(ndfc_get(trace, "messages"))))
        ndfc_push_take(turns, only_fields(trace, brief));
    ndfc_free(trace);
    ndfc_free(row);
}

/* The turns between the message `seq` and the next. With -1, those before the first message. */
static ndfc_value *turns_after(store *store, int64_t conversation, int64_t seq)
{
    ndfc_value *places = store_trace_places(store, conversation, seq,
                                            store_next_listed_seq(store, conversation, seq));
    size_t count = ndfc_count(places);
    size_t left_out = count > MAX_TURNS ? count - MAX_TURNS : 0;
    ndfc_value *turns = ndfc_list();
    for (size_t i = 0; i < count; i++) {
        if (left_out && i == MAX_TURNS / 2) {
            ndfc_push_take(turns, NDFC_MAP({"left_out", ndfc_int((int64_t)left_out)}));
            i += left_out;
        }
        add_turn(turns, store, ndfc_at(places, i), seq);
    }
    ndfc_free(places);
    return turns;
}

/* NULL if the message was never edited. */
static ndfc_value *first_text(store *store, int64_t seq)
{
    ndfc_value *changes = store_changes_to(store, seq);
    ndfc_value *text = NULL;
    for (size_t i = 0; !text && i < ndfc_count(changes); i++)
        if (ndfc_get(ndfc_at(changes, i), FIELD_TEXT))
            text = ndfc_share(ndfc_get(ndfc_at(changes, i), REVISION_WAS_KEY));
    ndfc_free(changes);
    return text;
}

static ndfc_value *with_turns_take(store *store, int64_t conversation, ndfc_value *rows)
{
    int64_t first_seq = store_next_listed_seq(store, conversation, 0);
    ndfc_value *shown = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        ndfc_value *row = ndfc_copy(ndfc_at(rows, i));
        int64_t seq = ndfc_get_int(row, "seq");
        ndfc_set_take(row, "was", first_text(store, seq));
        ndfc_set_take(row, "turns", turns_after(store, conversation, seq));
        if (seq == first_seq)
            ndfc_set_take(row, "earlier_turns", turns_after(store, conversation, -1));
        ndfc_push_take(shown, row);
    }
    ndfc_free(rows);
    return shown;
}

ndfc_value *report_messages(const report_query *query)
{
    const ndfc_value *after = ndfc_get(query->params, FIELD_AFTER);
    int64_t conversation = report_conversation_id(query);
    if (!conversation)
        return NULL;
    ndfc_value *rows =
        after ? store_list_messages_after(query->store, &query->filter, ndfc_as_int(after))
              : store_list_messages(query->store, &query->filter);
    rows = report_rows_take(rows, report_message_row);
    if (ndfc_get_bool(query->params, "turns"))
        return with_turns_take(query->store, conversation, rows);
    return rows;
}

/* One trace, with its prompts */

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

/* A step also stores only the number of its summary. This replaces it with the text. */
static void restore_summary(ndfc_value *step, store *store, int64_t conversation)
{
    ndfc_value *summary = summary_read(store, conversation, ndfc_get_int(step, "summary"));
    ndfc_set_take(step, "summary", ndfc_text(ndfc_get_text(summary, "content")));
    ndfc_free(summary);
}

ndfc_value *report_trace(const report_query *query)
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
    ndfc_value *trace = show_trace(query->store, row);
    ndfc_set_take(trace, "steps", steps);
    ndfc_free(row);
    return trace;
}
