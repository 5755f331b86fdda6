/* Nothing is kept here: a delivered reply is part of its conversation in the host's store, and is
 * read from there. A request goes round these steps until it has its answer or its time is up:
 *
 *     the turns -> the queued replies -> the reply being sent -> the messages -> sleep
 *
 * A fetch begins at the third, until it has a reply and waits for the rest of that turn. The order
 * is that of a reply's own way, so one that moves on between two steps is not missed. A turn's end
 * or a delivery in the conversation ends the sleep. */
#include "plugins/web/waiter.h"

#include <stdlib.h>
#include <string.h>

#include <utlist.h>

enum {
    TURNS_READ = 20,
    ROWS_READ = 200,
    /* No event tells that the host has stored a delivered reply, or has given up a queued one. */
    LOOK_AFTER_SENDING_MS = 5,
    LOOK_AFTER_QUEUED_MS = 1000,
};

typedef struct waiter {
    web *web;
    request *request;
    char *stream_id;
    char *message_id; /* whose turn it waits for; NULL while a fetch waits for any reply */
    bool is_fetch;
    bool is_duplicate;
    bool is_history;  /* the bot's own words, which start no turn */
    ndfc_value *turn; /* the trace of the turn that read that message */
    bool is_past;     /* that turn is not among those read, and none is under way */
    int64_t after;    /* a fetch's cursor */

    ndfc_timer *deadline; /* NULL once the time is up */
    ndfc_timer *next_look;
    int64_t look_after_ms; /* 0 unless this round has seen one of its replies on the way */
    bool has_slept;
    bool is_asking;
    bool is_stale; /* something has changed since this round began */
    struct waiter *prev, *next;
} waiter;

static void begin_round(waiter *waiter);

static void ask_take(waiter *waiter, const char *method, ndfc_value *params, ndfc_asked *asked)
{
    ndfc_set_take(params, "stream_id", ndfc_text(waiter->stream_id));
    waiter->is_asking = true;
    ndfc_ask_take(waiter->web->plugin, method, params, asked, waiter);
}

/* Gives up its place among those that wait. */
static void drop_deadline(waiter *waiter)
{
    if (waiter->deadline)
        waiter->web->waiter_count--;
    ndfc_timer_cancel(waiter->deadline);
    waiter->deadline = NULL;
}

/* Call it when the request has had its response. */
static void waiter_free(waiter *waiter)
{
    drop_deadline(waiter);
    ndfc_timer_cancel(waiter->next_look);
    DL_DELETE(waiter->web->waiters, waiter);
    free(waiter->stream_id);
    free(waiter->message_id);
    ndfc_free(waiter->turn);
    free(waiter);
}

/* Begins each callback. If it gives false, the waiter has been freed. */
static bool should_continue(waiter *waiter, const char *error)
{
    const char *code = ndfc_error_code(waiter->web->plugin);
    waiter->is_asking = false;
    /* To a fetch, a conversation that has not begun is one with no replies. */
    if (!error || (waiter->is_fetch && strcmp(code, NDFC_CODE_NOT_FOUND) == 0))
        return true;
    respond_refusal(waiter->request, code, error);
    waiter_free(waiter);
    return false;
}

/* Building the response */

static bool wants_reply_to(const waiter *waiter, const char *message_id)
{
    return !waiter->message_id || strcmp(message_id, waiter->message_id) == 0 ||
           ndfc_find(ndfc_get(waiter->turn, "messages"), "id", message_id);
}

static bool is_wanted(const waiter *waiter, const ndfc_value *message)
{
    const ndfc_value *extra = ndfc_get(message, "extra");
    return ndfc_get_bool(message, "from_bot") && ndfc_has(extra, "reply_id") &&
           (waiter->is_fetch || wants_reply_to(waiter, ndfc_get_text(extra, "trigger_id")));
}

static ndfc_value *describe_reply(const waiter *waiter, const ndfc_value *row)
{
    const ndfc_value *message = ndfc_get(row, "message");
    const ndfc_value *extra = ndfc_get(message, "extra");
    ndfc_value *reply = NDFC_MAP({"id", ndfc_share(ndfc_get(message, "id"))},
                                 {"text", ndfc_share(ndfc_get(message, "text"))},
                                 {"persona", ndfc_share(ndfc_get(message, "sender_name"))},
                                 {"time", ndfc_share(ndfc_get(message, "time"))},
                                 {"reply_to", ndfc_share(ndfc_get(extra, "trigger_id"))});
    if (ndfc_count(ndfc_get(extra, "attachments")))
        ndfc_set_take(reply, "attachments",
                      downloads_list(waiter->stream_id + strlen("web:"), row));
    return reply;
}

static ndfc_value *pick_replies(const waiter *waiter, const ndfc_value *rows)
{
    ndfc_value *replies = ndfc_list();
    for (size_t i = 0; i < ndfc_count(rows); i++)
        if (is_wanted(waiter, ndfc_get(ndfc_at(rows, i), "message")))
            ndfc_push_take(replies, describe_reply(waiter, ndfc_at(rows, i)));
    return replies;
}

static ndfc_value *describe_post_take(const waiter *waiter, ndfc_value *replies)
{
    const char *outcome = ndfc_count(replies) ? "replied" : "pending";
    if (waiter->is_history)
        outcome = "history";
    else if (waiter->turn)
        outcome = ndfc_get_text(waiter->turn, "outcome");
    return NDFC_MAP({"id", ndfc_text(waiter->message_id)},
                    {"duplicate", ndfc_bool(waiter->is_duplicate)}, {"outcome", ndfc_text(outcome)},
                    {"reason", ndfc_text(ndfc_get_text(waiter->turn, "reason"))},
                    {"replies", replies});
}

static ndfc_value *describe_fetch_take(const waiter *waiter, const ndfc_value *rows,
                                       ndfc_value *replies)
{
    int64_t cursor = ndfc_count(rows) ? ndfc_get_int(ndfc_last(rows), "seq") : waiter->after;
    return NDFC_MAP({"replies", replies}, {"cursor", ndfc_int(cursor)},
                    {"more", ndfc_bool(ndfc_count(rows) == ROWS_READ)});
}

/* The round, from its last step to its first */

static void on_look(void *context)
{
    waiter *waiter = context;
    waiter->next_look = NULL;
    begin_round(waiter);
}

static void sleep_until_change(waiter *waiter)
{
    waiter->has_slept = true;
    if (waiter->is_stale)
        begin_round(waiter);
    else if (waiter->look_after_ms)
        waiter->next_look = ndfc_after(waiter->web->plugin, waiter->look_after_ms, on_look, waiter);
}

static bool is_recalled(const waiter *waiter, const ndfc_value *rows)
{
    for (size_t i = 0; i < ndfc_count(rows); i++)
        if (ndfc_is(ndfc_get(ndfc_at(rows, i), "message"), "id", waiter->message_id))
            return ndfc_is(ndfc_at(rows, i), "state", "recalled");
    return false;
}

static bool is_complete(const waiter *waiter, const ndfc_value *rows, const ndfc_value *replies)
{
    if (waiter->is_fetch && ndfc_count(rows) == ROWS_READ)
        return true;
    if (!waiter->message_id)
        return ndfc_count(replies);
    if (waiter->look_after_ms)
        return false;
    if (!waiter->turn)
        return waiter->is_past && ndfc_count(replies);
    /* A turn that the recall or the edit of a message has undone is taken again. */
    if (ndfc_is(waiter->turn, "outcome", "recalled"))
        return waiter->is_fetch || is_recalled(waiter, rows);
    return !ndfc_is(waiter->turn, "outcome", "retry");
}

/* A fetch that has waited for its first reply goes on to wait for the rest of that turn, so that it
 * gets all the parts of a reply together. */
static void follow_first_reply(waiter *waiter, const ndfc_value *replies)
{
    const char *message_id = ndfc_get_text(ndfc_at(replies, 0), "reply_to");
    if (waiter->message_id || !waiter->has_slept || !*message_id)
        return;
    waiter->message_id = ndfc_strdup(message_id);
    waiter->is_stale = true;
}

static void on_messages(void *context, const ndfc_value *rows, const char *error)
{
    waiter *waiter = context;
    if (!should_continue(waiter, error))
        return;
    ndfc_value *replies = pick_replies(waiter, rows);
    follow_first_reply(waiter, replies);
    if (waiter->deadline && !is_complete(waiter, rows, replies)) {
        ndfc_free(replies);
        sleep_until_change(waiter);
        return;
    }
    respond_json_take(waiter->request, waiter->is_fetch ? describe_fetch_take(waiter, rows, replies)
                                                        : describe_post_take(waiter, replies));
    waiter_free(waiter);
}

static void read_messages(waiter *waiter)
{
    ndfc_value *params = NDFC_MAP({"limit", ndfc_int(ROWS_READ)});
    if (waiter->is_fetch)
        ndfc_set_take(params, "after", ndfc_int(waiter->after));
    ask_take(waiter, "messages", params, on_messages);
}

static bool holds_wanted(const waiter *waiter, const ndfc_value *outbox)
{
    for (size_t i = 0; i < ndfc_count(outbox); i++)
        if (wants_reply_to(waiter, ndfc_get_text(ndfc_get(ndfc_at(outbox, i), "trigger"), "id")))
            return true;
    return false;
}

static void read_outbox(waiter *waiter, const char *state, ndfc_asked *asked)
{
    if (waiter->deadline)
        ask_take(waiter, "replies",
                 NDFC_MAP({"state", ndfc_text(state)}, {"limit", ndfc_int(ROWS_READ)}), asked);
    else
        read_messages(waiter);
}

static void on_sending(void *context, const ndfc_value *outbox, const char *error)
{
    waiter *waiter = context;
    if (!should_continue(waiter, error))
        return;
    if (holds_wanted(waiter, outbox))
        waiter->look_after_ms = LOOK_AFTER_SENDING_MS;
    if (waiter->message_id && waiter->look_after_ms && waiter->deadline)
        sleep_until_change(waiter);
    else
        read_messages(waiter);
}

static void on_queued(void *context, const ndfc_value *outbox, const char *error)
{
    waiter *waiter = context;
    if (!should_continue(waiter, error))
        return;
    /* If the oldest has an error, such as a mute, it holds up the rest for longer than a wait. */
    bool is_held = *ndfc_get_text(ndfc_last(outbox), "error");
    if (!is_held && holds_wanted(waiter, outbox))
        waiter->look_after_ms = LOOK_AFTER_QUEUED_MS;
    read_outbox(waiter, "sending", on_sending);
}

static void on_controls(void *context, const ndfc_value *controls, const char *error)
{
    waiter *waiter = context;
    if (!should_continue(waiter, error))
        return;
    waiter->is_past = !ndfc_get_bool(controls, "answering");
    read_outbox(waiter, "queued", on_queued);
}

static void on_turns(void *context, const ndfc_value *turns, const char *error)
{
    waiter *waiter = context;
    if (!should_continue(waiter, error))
        return;
    for (size_t i = ndfc_count(turns); i-- > 0;) /* the newest is first, and wins */
        if (ndfc_find(ndfc_get(ndfc_at(turns, i), "messages"), "id", waiter->message_id))
            ndfc_replace_take(&waiter->turn, ndfc_share(ndfc_at(turns, i)));
    if (waiter->turn || !waiter->deadline)
        read_outbox(waiter, "queued", on_queued);
    else if (waiter->is_duplicate || waiter->is_fetch)
        ask_take(waiter, "controls", ndfc_map(), on_controls);
    else
        sleep_until_change(waiter);
}

static void begin_round(waiter *waiter)
{
    waiter->is_stale = waiter->is_asking;
    if (waiter->is_asking)
        return;
    ndfc_timer_cancel(waiter->next_look);
    waiter->next_look = NULL;
    waiter->look_after_ms = 0;
    if (waiter->message_id)
        ask_take(waiter, "traces", NDFC_MAP({"limit", ndfc_int(TURNS_READ)}), on_turns);
    else
        read_outbox(waiter, "sending", on_sending);
}

/* Beginning and ending */

/* The waiter's place is free at once. It responds and is freed only at the end of a round, since a
 * request to the host may still be open. */
static void end_wait(void *context)
{
    drop_deadline(context);
    begin_round(context);
}

bool waiters_make_room(web *web)
{
    if (web->waiter_count < MOST_WAITERS)
        return true;
    for (waiter *waiter = web->waiters; waiter; waiter = waiter->next)
        if (waiter->deadline && request_has_hung_up(waiter->request))
            end_wait(waiter);
    return web->waiter_count < MOST_WAITERS;
}

static waiter *waiter_new(web *web, request *request, const char *conversation, double seconds)
{
    waiter *waiter = ndfc_alloc(sizeof *waiter);
    *waiter = (struct waiter){web, request, ndfc_format("web:%s", conversation)};
    DL_APPEND(web->waiters, waiter);
    if (seconds > 0) {
        waiter->deadline = ndfc_after(web->plugin, (int64_t)(seconds * 1000), end_wait, waiter);
        web->waiter_count++;
    }
    return waiter;
}

void waiter_fetch(web *web, request *request, const char *conversation, double seconds,
                  int64_t after)
{
    waiter *waiter = waiter_new(web, request, conversation, seconds);
    waiter->is_fetch = true;
    waiter->after = after;
    begin_round(waiter);
}

static void on_posted(void *context, const ndfc_value *answer, const char *error)
{
    waiter *waiter = context;
    if (!should_continue(waiter, error))
        return;
    waiter->is_duplicate = ndfc_get_bool(answer, "duplicate");
    changes_note(waiter->web);
    if (waiter->is_history)
        drop_deadline(waiter);
    begin_round(waiter);
}

void waiter_post(web *web, request *request, const char *conversation, double seconds,
                 const ndfc_value *params)
{
    const ndfc_value *message = ndfc_get(params, "message");
    waiter *waiter = waiter_new(web, request, conversation, seconds);
    waiter->message_id = ndfc_strdup(ndfc_get_text(message, "id"));
    waiter->is_history = ndfc_get_bool(message, "from_bot");
    ask_take(waiter, "post", ndfc_copy(params), on_posted);
}

void waiters_note_change(web *web, const char *stream_id)
{
    for (waiter *waiter = web->waiters; waiter; waiter = waiter->next)
        if (strcmp(waiter->stream_id, stream_id) == 0)
            begin_round(waiter);
}

void waiters_stop(web *web)
{
    while (web->waiters) {
        respond_refusal(web->waiters->request, NDFC_CODE_AGAIN, "the plugin is stopping");
        waiter_free(web->waiters);
    }
}
