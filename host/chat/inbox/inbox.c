#include "chat/inbox/inbox.h"

#include <math.h>
#include <stdlib.h>

#include "chat/command/syntax.h"
#include "chat/conversation/people.h"
#include "chat/conversation/run.h"
#include "chat/conversation/silence.h"
#include "chat/inbox/echo.h"
#include "chat/inbox/images.h"
#include "chat/inbox/quotes.h"
#include "store/conversations.h"

enum {
    CLOCK_SKEW_MS = 5 * SECOND_MS,
};

static ndfc_value *with_names(const conversation *conversation, const ndfc_value *mentions)
{
    ndfc_value *named = ndfc_list();
    for (size_t i = 0; i < ndfc_count(mentions); i++) {
        const ndfc_value *given = ndfc_at(mentions, i);
        ndfc_value *mention = only_fields(given, (const char *[]){FIELD_ID, FIELD_NAME, NULL});
        char *name = *mention_name(given) ? NULL : people_name_of(conversation, mention_id(given));
        if (name)
            ndfc_set_take(mention, FIELD_NAME, ndfc_text_take(name));
        ndfc_push_take(named, mention);
    }
    return named;
}

static bool has_files(const ndfc_value *message)
{
    return ndfc_count(message_images(message)) || ndfc_count(message_attachments(message));
}

static bool is_duplicate(const conversation *conversation, const ndfc_value *message)
{
    message_row row =
        store_message(conversation->chat->store, conversation->id, message_id(message));
    bool found = row.seq != 0;
    message_row_clear(&row);
    return found;
}

/* An erasure finds files through their messages. So the files of a duplicate, or of a quote that
 * will be dropped, are not stored. */
static void store_files(const conversation *conversation, ndfc_value *message)
{
    if (has_files(message_quoted(message)))
        quotes_drop_if_gone(conversation, message);
    bool has_any = has_files(message) || has_files(message_quoted(message));
    if (conversation->settings.enabled && !(has_any && is_duplicate(conversation, message)))
        images_stash(conversation->chat, message);
    else
        images_drop(message);
}

/* Builds the message to store, with only the schema's fields and with defaults filled in. */
static ndfc_value *normalise(conversation *conversation, const ndfc_value *posted, int64_t now_ms)
{
    static const char *const optional[] = {FIELD_REPLY_TO_BOT, FIELD_REPLY_TO, FIELD_SENDER_ROLE,
                                           FIELD_QUOTED,       FIELD_IMAGES,   FIELD_ATTACHMENTS,
                                           FIELD_EXTRA};
    const char *name = *message_sender_name(posted) ? FIELD_SENDER_NAME : FIELD_SENDER_ID;
    double time = ndfc_get(posted, FIELD_TIME) ? message_time(posted) : (double)now_ms / SECOND_MS;
    ndfc_value *message =
        NDFC_MAP({FIELD_ID, ndfc_share(ndfc_get(posted, FIELD_ID))},
                 {FIELD_SENDER_ID, ndfc_share(ndfc_get(posted, FIELD_SENDER_ID))},
                 {FIELD_SENDER_NAME, ndfc_share(ndfc_get(posted, name))},
                 {FIELD_TEXT, ndfc_text(message_text(posted))}, {FIELD_TIME, ndfc_float(time)},
                 {FIELD_MENTIONS_BOT, ndfc_bool(message_mentions_bot(posted))},
                 {FIELD_FROM_BOT, ndfc_bool(message_from_bot(posted))});
    for (size_t i = 0; i < NDFC_COUNT(optional); i++)
        if (ndfc_get(posted, optional[i]))
            ndfc_set(message, optional[i], ndfc_get(posted, optional[i]));
    if (message_mentions(posted))
        ndfc_set_take(message, FIELD_MENTIONS, with_names(conversation, message_mentions(posted)));
    store_files(conversation, message);
    quotes_resolve(conversation, message);
    return message;
}

/* Why a message that says when it was written is too old to answer, or NULL. */
static const char *why_too_old(const chat *chat, const ndfc_value *posted, bool is_late,
                               int64_t now_ms)
{
    if (!ndfc_get(posted, FIELD_TIME))
        return NULL;
    double latest_ms = (message_time(posted) * SECOND_MS) + CLOCK_SKEW_MS;
    if (latest_ms < (double)chat->first_start_ms)
        return "The message was written before the host first started, so it is history.";
    if ((double)now_ms - latest_ms <= chat->config->reply.catch_up_minutes * MINUTE_MS)
        return NULL;
    if (latest_ms < (double)chat->start_ms)
        return "The message was written while the host was down, longer ago than "
               "[reply] catch_up_minutes, so it is history.";
    if (is_late)
        return "The message was written while its adapter was away, longer ago than "
               "[reply] catch_up_minutes, so it is history.";
    return NULL;
}

static void note_new_message(conversation *conversation, int64_t now_ms)
{
    if (!conversation->new_messages && !arrivals_are_waiting(&conversation->arrivals)) {
        conversation->first_post_ms = now_ms;
        /* What was ignored before a pause has nothing to do with the turn that follows. */
        if (now_ms - conversation->last_post_ms >= conversation->chat->config->reply.debounce_ms)
            ndfc_replace_take(&conversation->arrivals.notes, NULL);
    }
    conversation->last_post_ms = now_ms;
    conversation->new_messages++;
}

static bool is_from_owner(const conversation *conversation, const ndfc_value *message)
{
    return config_is_owner(conversation->chat->config, conversation_platform(conversation),
                           message_sender_id(message));
}

/* Of a chat that is switched off, plugins see only what may be an owner's command. */
static bool is_shut_out(const conversation *conversation, const ndfc_value *message)
{
    const config *config = conversation->chat->config;
    return !conversation->settings.enabled &&
           !(is_from_owner(conversation, message) && command_has_form(config, message));
}

static void explain_silence(conversation *conversation, const ndfc_value *message,
                            const char *too_old)
{
    char *off = silence_why_off(conversation);
    trace_silence(conversation, message, too_old ? OUTCOME_HISTORY : OUTCOME_DISABLED,
                  too_old ? too_old : off);
    free(off);
}

/* An adapter may post a thread's earlier messages at any time. */
static bool predates_reset(const conversation *conversation, const ndfc_value *posted)
{
    return conversation->reset_ms && ndfc_get(posted, FIELD_TIME) &&
           message_time(posted) * SECOND_MS < (double)conversation->reset_ms;
}

/* False for a duplicate. */
static bool admit(conversation *conversation, const ndfc_value *posted, bool is_late,
                  int64_t now_ms)
{
    chat *chat = conversation->chat;
    bool echo = message_from_bot(posted);
    if (echo && echo_has_own_id(conversation, posted))
        return false;
    if (echo && echo_repeats_reply(conversation, posted))
        return true;
    const char *too_old = why_too_old(chat, posted, is_late, now_ms);
    bool live =
        !echo && !too_old && chat->config->chatter.enabled && !is_shut_out(conversation, posted);
    bool is_aside = !conversation->settings.enabled || predates_reset(conversation, posted);
    message_row row = {
        .state = is_aside ? MESSAGE_ASIDE : MESSAGE_HISTORY,
        .origin = live ? ORIGIN_LIVE : ORIGIN_PAST,
        .time_ms = now_ms,
        .message = normalise(conversation, posted, now_ms),
    };
    bool added = store_add_message(chat->store, conversation->id, &row);
    if (added)
        people_note(conversation, row.message);
    /* An owner's private chat may be the first place to which an alert can be sent. */
    if (added && conversation->type == CHAT_TYPE_PRIVATE && is_from_owner(conversation, posted))
        troubles_announce(chat->troubles);
    if (added && live)
        note_new_message(conversation, now_ms);
    else if (added && !echo)
        explain_silence(conversation, row.message, too_old);
    message_row_clear(&row);
    return added;
}

/* Whether `posted`, which has the same id as `first`, is a different message. */
static bool differs(const ndfc_value *first, const ndfc_value *posted, bool has_exact_time)
{
    double apart_ms = fabs(message_time(posted) - message_time(first)) * SECOND_MS;
    bool is_far = apart_ms > MINUTE_MS;
    bool has_other_text = strcmp(message_text(first), message_text(posted)) != 0;
    return has_exact_time ? is_far || (has_other_text && apart_ms > 0) : is_far && has_other_text;
}

/* As `admit`, for what seems a duplicate and may be a new message under an old id. */
static bool admit_under_reused_id(conversation *conversation, const ndfc_value *params,
                                  int64_t now_ms)
{
    const ndfc_value *posted = ndfc_get(params, FIELD_MESSAGE);
    bool has_exact_time = ndfc_get_bool(params, FIELD_EXACT_TIME);
    message_row first =
        store_message(conversation->chat->store, conversation->id, message_id(posted));
    bool is_another =
        first.seq && ndfc_get(posted, FIELD_TIME) && differs(first.message, posted, has_exact_time);
    message_row_clear(&first);
    if (!is_another)
        return false;
    ndfc_value *renamed = ndfc_copy(posted);
    double time = message_time(posted) * (has_exact_time ? SECOND_MS : 1);
    ndfc_set_take(renamed, FIELD_ID, ndfc_textf("%s@%.0f", message_id(posted), time));
    bool added = admit(conversation, renamed, ndfc_get_bool(params, FIELD_LATE), now_ms);
    ndfc_free(renamed);
    return added;
}

static void keep_page(const conversation *conversation, const ndfc_value *page)
{
    ndfc_value *kept = NDFC_MAP(
        {FIELD_TITLE, ndfc_text(page_title(page))}, {FIELD_TEXT, ndfc_text(page_text(page))},
        {FIELD_ENABLED, ndfc_bool(!ndfc_get(page, FIELD_ENABLED) || page_enabled(page))});
    store_set_page(conversation->chat->store, conversation->id, kept);
    ndfc_free(kept);
}

bool inbox_post(conversation *conversation, const ndfc_value *params, int64_t now_ms)
{
    const ndfc_value *message = ndfc_get(params, FIELD_MESSAGE);
    if (ndfc_get(params, FIELD_PAGE))
        keep_page(conversation, ndfc_get(params, FIELD_PAGE));
    return admit(conversation, message, ndfc_get_bool(params, FIELD_LATE), now_ms) ||
           (ndfc_get_bool(params, FIELD_REUSES_IDS) &&
            admit_under_reused_id(conversation, params, now_ms));
}
