/* Posting a message and fetching replies. Nothing is kept here: a delivered reply is part of its
 * conversation in the host's store, and is read from there.
 *
 * A request that waits goes round these steps until it has something to say or its time is up:
 *
 *     settle -> read the turns (a post only) -> read the messages -> sleep until a change
 *
 * Settling comes first because the host stores a reply only after `deliver` has been answered. */
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "plugins/web/posted.h"
#include "plugins/web/web.h"

enum {
    USUAL_WAIT_SECONDS = 30,
    LONGEST_WAIT_SECONDS = 120,
    TURNS_READ = 20,
    MESSAGES_READ = 200,
    EARLY_LOOKS = 40,
    BETWEEN_LOOKS_MS = 50,
};

typedef struct waiter {
    web *web;
    request *request; /* NULL once it is answered */
    char *stream_id;
    char *message_id; /* of a post; NULL for a fetch */
    bool is_duplicate;
    bool is_history;  /* the bot's own words, which start no turn */
    ndfc_value *turn; /* the trace of the turn that read the post */
    int64_t after;    /* a fetch's cursor */

    ndfc_timer *deadline; /* NULL once the time is up */
    int open_asks;
    bool is_posting;
    bool is_reading;
    bool is_stale; /* something has changed since this round began */

    /* A command is answered while a turn is under way, so its reply is looked for before `settle`
     * has answered. */
    ndfc_timer *next_look;
    int looks_left;
    bool is_early; /* this round is such a look */
    struct waiter *prev, *next;
} waiter;

static void settle(waiter *waiter);
static void plan_look(waiter *waiter);

static void ask_take(waiter *waiter, const char *method, ndfc_value *params, ndfc_asked *asked)
{
    ndfc_set_take(params, "stream_id", ndfc_text(waiter->stream_id));
    waiter->open_asks++;
    ndfc_ask_take(waiter->web->plugin, method, params, asked, waiter);
}

/* Call it when the request has had its response. A `settle` that is still open outlives that. */
static void release_waiter(waiter *waiter)
{
    ndfc_timer_cancel(waiter->deadline);
    ndfc_timer_cancel(waiter->next_look);
    waiter->deadline = NULL;
    waiter->next_look = NULL;
    waiter->request = NULL;
    if (waiter->open_asks)
        return;
    DL_DELETE(waiter->web->waiters, waiter);
    waiter->web->waiter_count--;
    free(waiter->stream_id);
    free(waiter->message_id);
    ndfc_free(waiter->turn);
    free(waiter);
}

/* Begins each callback. If it gives false, the waiter may have been freed. */
static bool should_continue(waiter *waiter, const char *error)
{
    waiter->open_asks--;
    if (waiter->request && !error)
        return true;
    if (waiter->request)
        respond_refusal(waiter->request, ndfc_error_code(waiter->web->plugin), error);
    release_waiter(waiter);
    return false;
}

/* Building the response */

static bool is_wanted(const waiter *waiter, const ndfc_value *message)
{
    const ndfc_value *extra = ndfc_get(message, "extra");
    if (!ndfc_get_bool(message, "from_bot") || !ndfc_has(extra, "reply_id"))
        return false;
    const char *answered = ndfc_get_text(extra, "trigger_id");
    return !waiter->message_id || strcmp(answered, waiter->message_id) == 0 ||
           ndfc_find(ndfc_get(waiter->turn, "messages"), "id", answered);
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

/* The round */

static bool has_finished_command(const waiter *waiter, const ndfc_value *replies)
{
    return ndfc_is(waiter->turn, "outcome", "command") &&
           (ndfc_count(replies) || !ndfc_count(ndfc_get(waiter->turn, "replies")));
}

static void on_messages(void *context, const ndfc_value *rows, const char *error)
{
    waiter *waiter = context;
    /* To a fetch, a conversation that has not begun is one with no replies. */
    bool is_unknown = strcmp(ndfc_error_code(waiter->web->plugin), NDFC_CODE_NOT_FOUND) == 0;
    if (!should_continue(waiter, is_unknown ? NULL : error))
        return;
    waiter->is_reading = false;
    ndfc_value *replies = pick_replies(waiter, rows);
    bool has_more = ndfc_count(rows) == MESSAGES_READ;
    bool is_done = waiter->turn ? !ndfc_is(waiter->turn, "outcome", "retry")
                                : ndfc_count(replies) || (has_more && !waiter->message_id);
    if (waiter->is_early && waiter->message_id)
        is_done = has_finished_command(waiter, replies);
    waiter->is_early = false;
    if (!is_done && !waiter->is_history && waiter->deadline) {
        ndfc_free(replies);
        if (!waiter->message_id || ndfc_is(waiter->turn, "outcome", "command"))
            plan_look(waiter);
        if (waiter->is_stale)
            settle(waiter);
        return;
    }
    int64_t cursor = ndfc_count(rows) ? ndfc_get_int(ndfc_last(rows), "seq") : waiter->after;
    respond_json_take(waiter->request,
                      waiter->message_id
                          ? describe_post_take(waiter, replies)
                          : NDFC_MAP({"replies", replies}, {"cursor", ndfc_int(cursor)},
                                     {"more", ndfc_bool(has_more)}));
    release_waiter(waiter);
}

static void read_messages(waiter *waiter)
{
    ndfc_value *params = NDFC_MAP({"limit", ndfc_int(MESSAGES_READ)});
    if (!waiter->message_id)
        ndfc_set_take(params, "after", ndfc_int(waiter->after));
    ask_take(waiter, "messages", params, on_messages);
}

static void on_turns(void *context, const ndfc_value *turns, const char *error)
{
    waiter *waiter = context;
    if (!should_continue(waiter, error))
        return;
    for (size_t i = ndfc_count(turns); i-- > 0;) /* the newest is first, and wins */
        if (ndfc_find(ndfc_get(ndfc_at(turns, i), "messages"), "id", waiter->message_id))
            ndfc_replace_take(&waiter->turn, ndfc_share(ndfc_at(turns, i)));
    read_messages(waiter);
}

static void start_reading(waiter *waiter)
{
    if (waiter->is_reading)
        return;
    waiter->is_reading = true;
    if (waiter->message_id)
        ask_take(waiter, "traces", NDFC_MAP({"limit", ndfc_int(TURNS_READ)}), on_turns);
    else
        read_messages(waiter);
}

static void on_settled(void *context, const ndfc_value *answer, const char *error)
{
    (void)answer;
    waiter *waiter = context;
    if (!should_continue(waiter, error))
        return;
    waiter->is_stale |= waiter->is_early;
    start_reading(waiter);
}

static void settle(waiter *waiter)
{
    waiter->is_stale = false;
    ask_take(waiter, "settle", ndfc_map(), on_settled);
}

static void on_deadline(void *context)
{
    waiter *waiter = context;
    waiter->deadline = NULL;
    if (!waiter->is_posting)
        start_reading(waiter);
}

void messages_note_change(web *web, const char *stream_id)
{
    for (waiter *waiter = web->waiters; waiter; waiter = waiter->next) {
        if (!waiter->request || strcmp(waiter->stream_id, stream_id) != 0)
            continue;
        waiter->is_stale = true;
        if (!waiter->open_asks)
            settle(waiter);
    }
}

static void look_early(void *context)
{
    waiter *waiter = context;
    waiter->next_look = NULL;
    if (waiter->is_reading || waiter->is_posting) {
        plan_look(waiter);
        return;
    }
    waiter->is_early = true;
    start_reading(waiter);
}

static void plan_look(waiter *waiter)
{
    if (waiter->next_look || !waiter->looks_left)
        return;
    waiter->looks_left--;
    waiter->next_look = ndfc_after(waiter->web->plugin, BETWEEN_LOOKS_MS, look_early, waiter);
}

void messages_note_command(web *web, const char *stream_id)
{
    for (waiter *waiter = web->waiters; waiter; waiter = waiter->next) {
        if (!waiter->request || strcmp(waiter->stream_id, stream_id) != 0)
            continue;
        waiter->looks_left = EARLY_LOOKS;
        plan_look(waiter);
    }
}

void messages_stop(web *web)
{
    while (web->waiters) {
        respond_refusal(web->waiters->request, NDFC_CODE_AGAIN, "the plugin is stopping");
        release_waiter(web->waiters);
    }
}

/* The two routes */

/* Responds, and gives NULL, if the request cannot be taken. */
static waiter *waiter_new(web *web, request *request, const char *conversation, double seconds)
{
    if (!conversation || !*conversation) {
        respond_error(request, MHD_HTTP_BAD_REQUEST, "conversation must be a text, and not empty");
        return NULL;
    }
    if (seconds < 0 || seconds > LONGEST_WAIT_SECONDS) {
        respond_error(request, MHD_HTTP_BAD_REQUEST, "wait must be a number from 0 to %d seconds",
                      LONGEST_WAIT_SECONDS);
        return NULL;
    }
    if (seconds > 0 && web->waiter_count >= MOST_WAITERS) {
        char *error = ndfc_format("try again: %d requests are waiting already", MOST_WAITERS);
        respond_refusal(request, NDFC_CODE_AGAIN, error);
        free(error);
        return NULL;
    }
    waiter *waiter = ndfc_alloc(sizeof *waiter);
    *waiter = (struct waiter){web, request, ndfc_format("web:%s", conversation)};
    if (seconds > 0)
        waiter->deadline = ndfc_after(web->plugin, (int64_t)(seconds * 1000), on_deadline, waiter);
    DL_APPEND(web->waiters, waiter);
    web->waiter_count++;
    return waiter;
}

void messages_fetch(web *web, request *request)
{
    int64_t after = 0;
    int64_t seconds = 0;
    if (!request_number(request, "after", &after) || !request_number(request, "wait", &seconds))
        return;
    waiter *waiter =
        waiter_new(web, request, request_argument(request, "conversation"), (double)seconds);
    if (!waiter)
        return;
    waiter->after = after;
    waiter->is_stale = true; /* a reply may have been delivered, and not yet stored */
    start_reading(waiter);
}

static void on_posted(void *context, const ndfc_value *answer, const char *error)
{
    waiter *waiter = context;
    if (!should_continue(waiter, error))
        return;
    waiter->is_posting = false;
    waiter->is_duplicate = ndfc_get_bool(answer, "duplicate");
    changes_note(waiter->web);
    if (waiter->deadline)
        settle(waiter);
    else
        start_reading(waiter);
}

static double wait_of(const ndfc_value *body)
{
    const ndfc_value *wait = ndfc_get(body, "wait");
    if (!wait)
        return USUAL_WAIT_SECONDS;
    bool is_number = ndfc_type_of(wait) == NDFC_TYPE_INT || ndfc_type_of(wait) == NDFC_TYPE_FLOAT;
    return is_number ? ndfc_as_float(wait) : -1;
}

void messages_post(web *web, request *request)
{
    ndfc_error error;
    ndfc_value *body = request_json(request);
    ndfc_value *post = body ? posted_params(body, &error) : NULL;
    if (body && !post)
        respond_error(request, MHD_HTTP_BAD_REQUEST, "%s", error.text);
    waiter *waiter =
        post ? waiter_new(web, request, ndfc_get_text(body, "conversation"), wait_of(body)) : NULL;
    if (waiter) {
        const ndfc_value *message = ndfc_get(post, "message");
        waiter->message_id = ndfc_strdup(ndfc_get_text(message, "id"));
        waiter->is_history = ndfc_get_bool(message, "from_bot");
        waiter->is_posting = true;
        ask_take(waiter, "post", ndfc_copy(post), on_posted);
    }
    ndfc_free(post);
    ndfc_free(body);
}
