/* `post` and `recall`: what is accepted, and what counts as history from the start. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "chat/images.h"
#include "chat/limits.h"
#include "chat/methods.h"
#include "chat/outbox.h"
#include "chat/trace.h"
#include "store/conversations.h"
#include "store/messages.h"

enum {
    CLOCK_SKEW_MS = 5 * SECOND_MS,
    ECHO_LOOKBACK = 20,
};

static bool is_own(const conversation *conversation, const char *id)
{
    ndfc_value *row =
        *id ? store_own_message(conversation->chat->store, conversation->id, id) : NULL;
    ndfc_free(row);
    return row != NULL;
}

static bool answers_bot(const conversation *conversation, const ndfc_value *message)
{
    const char *id = ndfc_get_text(message, "reply_to");
    if (ndfc_get(message, "reply_to_bot") || !*id)
        return ndfc_get_bool(message, "reply_to_bot") || is_own(conversation, id);
    ndfc_value *row = store_message(conversation->chat->store, conversation->id, id);
    bool answers =
        row ? ndfc_get_bool(ndfc_get(row, "body"), "from_bot") : is_own(conversation, id);
    ndfc_free(row);
    return answers;
}

/* The fields of the schema alone, with the defaults filled in. */
static ndfc_value *normalise(conversation *conversation, const ndfc_value *posted, int64_t now_ms)
{
    static const char *const optional[] = {"reply_to", "images", "extra"};
    const char *name = *ndfc_get_text(posted, "sender_name") ? "sender_name" : "sender_id";
    double time =
        ndfc_get(posted, "time") ? ndfc_get_float(posted, "time") : (double)now_ms / SECOND_MS;
    ndfc_value *message =
        NDFC_MAP({"id", ndfc_share(ndfc_get(posted, "id"))},
                 {"sender_id", ndfc_share(ndfc_get(posted, "sender_id"))},
                 {"sender_name", ndfc_share(ndfc_get(posted, name))},
                 {"text", ndfc_text(ndfc_get_text(posted, "text"))}, {"time", ndfc_float(time)},
                 {"mentions_bot", ndfc_bool(ndfc_get_bool(posted, "mentions_bot"))},
                 {"reply_to_bot", ndfc_bool(answers_bot(conversation, posted))},
                 {"from_bot", ndfc_bool(ndfc_get_bool(posted, "from_bot"))});
    for (size_t i = 0; i < NDFC_COUNT(optional); i++)
        if (ndfc_get(posted, optional[i]))
            ndfc_set(message, optional[i], ndfc_get(posted, optional[i]));
    images_stash(conversation->chat, message);
    return message;
}

/* Whether the platform is showing us a reply that the history holds, or is about to. */
static bool is_known_echo(const conversation *conversation, const ndfc_value *message)
{
    const char *text = ndfc_get_text(message, "text");
    const char *in_hand = outbox_text_in_hand(conversation);
    bool known = (in_hand && strcmp(in_hand, text) == 0) ||
                 is_own(conversation, ndfc_get_text(message, "id"));
    ndfc_value *rows = store_history(conversation->chat->store, conversation->id, 0, ECHO_LOOKBACK);
    for (size_t i = 0; i < ndfc_count(rows); i++)
        known = known || (ndfc_is(ndfc_at(rows, i), "origin", "own") &&
                          ndfc_is(ndfc_get(ndfc_at(rows, i), "body"), "text", text));
    ndfc_free(rows);
    return known;
}

/* Why a message that says when it was written is too old to answer, or NULL. */
static const char *why_too_old(const chat *chat, const ndfc_value *posted, int64_t now_ms)
{
    if (!ndfc_get(posted, "time"))
        return NULL;
    double latest_ms = (ndfc_get_float(posted, "time") * SECOND_MS) + CLOCK_SKEW_MS;
    if (latest_ms < (double)chat->first_start_ms)
        return "The message was written before the host first started, so it is history.";
    if (latest_ms < (double)chat->start_ms &&
        (double)now_ms - latest_ms > chat->config->reply.catch_up_minutes * MINUTE_MS)
        return "The message was written while the host was down, longer ago than "
               "[reply] catch_up_minutes, so it is history.";
    return NULL;
}

/* False for a duplicate. */
static bool admit(conversation *conversation, const ndfc_value *posted, int64_t now_ms)
{
    chat *chat = conversation->chat;
    bool echo = ndfc_get_bool(posted, "from_bot");
    if (echo && is_known_echo(conversation, posted))
        return !is_own(conversation, ndfc_get_text(posted, "id"));
    const char *too_old = why_too_old(chat, posted, now_ms);
    bool live = !echo && !too_old && chat->config->chatter.enabled;
    ndfc_value *message = normalise(conversation, posted, now_ms);
    bool added = store_add_message(chat->store, conversation->id, live ? ORIGIN_LIVE : ORIGIN_PAST,
                                   now_ms, message);
    if (added && live) {
        if (conversation->backlog++ == 0)
            conversation->first_post_ms = now_ms;
        conversation->last_post_ms = now_ms;
    } else if (added && !echo) {
        trace_silence(conversation, message, too_old ? "history" : "disabled",
                      too_old ? too_old : "The bot is switched off: [plugin] enabled is false.");
    }
    ndfc_free(message);
    return added;
}

/* The same for a duplicate that may be another message under an id that was used before. */
static bool admit_namesake(conversation *conversation, const ndfc_value *posted, int64_t now_ms)
{
    const char *id = ndfc_get_text(posted, "id");
    ndfc_value *row = store_message(conversation->chat->store, conversation->id, id);
    const ndfc_value *first = ndfc_get(row, "body");
    double time = ndfc_get_float(posted, "time");
    bool is_another = first && ndfc_get(posted, "time") &&
                      fabs(time - ndfc_get_float(first, "time")) * SECOND_MS > MINUTE_MS &&
                      !ndfc_is(first, "text", ndfc_get_text(posted, "text"));
    ndfc_free(row);
    if (!is_another)
        return false;
    ndfc_value *renamed = ndfc_copy(posted);
    ndfc_set_take(renamed, "id", ndfc_textf("%s@%.0f", id, time));
    bool added = admit(conversation, renamed, now_ms);
    ndfc_free(renamed);
    return added;
}

static void keep_page(const conversation *conversation, const ndfc_value *page)
{
    ndfc_value *kept = NDFC_MAP(
        {"title", ndfc_text(ndfc_get_text(page, "title"))},
        {"text", ndfc_text(ndfc_get_text(page, "text"))},
        {"enabled", ndfc_bool(!ndfc_get(page, "enabled") || ndfc_get_bool(page, "enabled"))});
    store_set_page(conversation->chat->store, conversation->id, kept);
    ndfc_free(kept);
}

void method_post(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    const char *chat_type = ndfc_get_text(params, "chat_type");
    int64_t now_ms = chat_now_ms(chat);
    ndfc_error error;
    conversation *conversation =
        limits_check_post(chat->config, params, &error)
            ? conversation_open(chat, ndfc_get_text(params, "stream_id"), chat_type)
            : NULL;
    if (!conversation) {
        request_refuse(request, "%s", error.text);
        return;
    }
    if (!limits_has_room(conversation, now_ms, &error)) {
        request_refuse_for_now(request, "%s", error.text);
        return;
    }
    conversation_set_type(conversation, chat_type);
    if (ndfc_get(params, "page"))
        keep_page(conversation, ndfc_get(params, "page"));
    bool added = admit(conversation, ndfc_get(params, "message"), now_ms);
    if (!added && ndfc_get_bool(params, "reuses_ids"))
        added = admit_namesake(conversation, ndfc_get(params, "message"), now_ms);
    request_answer_when_stored_take(request, NDFC_MAP({"duplicate", ndfc_bool(!added)}));
}

void inbox_recall(conversation *conversation, const ndfc_value *row)
{
    const ndfc_value *message = ndfc_get(row, "body");
    const char *id = ndfc_get_text(message, "id");
    turn *turn = conversation->turn;
    store_recall_message(conversation->chat->store, ndfc_get_int(row, "seq"));
    if (ndfc_is(row, "state", "new"))
        conversation->backlog -= conversation->backlog > 0;
    if (turn && !turn->question && ndfc_find(turn->unreads, "id", id))
        turn->stale = true;
    if (ndfc_is(row, "state", "new") || ndfc_is(row, "state", "unread"))
        trace_silence(conversation, message, "recalled",
                      "The message was recalled before it was answered.");
}

void method_recall(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    conversation *conversation = conversation_open(chat, ndfc_get_text(params, "stream_id"), NULL);
    ndfc_value *row = conversation ? store_message(chat->store, conversation->id,
                                                   ndfc_get_text(params, "message_id"))
                                   : NULL;
    if (row)
        inbox_recall(conversation, row);
    request_answer_when_stored_take(request, NDFC_MAP({"found", ndfc_bool(row != NULL)}));
    ndfc_free(row);
}
