#include "chat/inbox/quotes.h"

#include <ndfc/text.h>

enum {
    MAX_TEXT_SIZE = 4096, /* more than a line shows */
};

/* The message that `reply_to` names. The bot's and another's may have the same id. */
static message_row find_quoted(const conversation *conversation, const ndfc_value *message)
{
    store *store = conversation->chat->store;
    const char *id = message_reply_to(message);
    if (!*id)
        return (message_row){0};
    message_row posted = store_latest_with_id(store, conversation->id, id);
    if (posted.seq && !ndfc_get(message, FIELD_REPLY_TO_BOT))
        return posted;
    message_row own = store_own_message(store, conversation->id, id);
    message_row_clear(own.seq ? &posted : &own);
    return own.seq ? own : posted;
}

static ndfc_value *with_short_text(const ndfc_value *map)
{
    const char *text = ndfc_get_text(map, FIELD_TEXT);
    ndfc_value *copy = ndfc_copy(map);
    if (*text)
        ndfc_set_take(copy, FIELD_TEXT, ndfc_text_sized(text, ndfc_text_fit(text, MAX_TEXT_SIZE)));
    return copy;
}

/* The stored ones have their descriptions and transcripts already. */
static ndfc_value *prefer_stored(const ndfc_value *given, const ndfc_value *stored)
{
    ndfc_value *items = ndfc_list();
    for (size_t i = 0; i < ndfc_count(ndfc_count(given) ? given : stored); i++) {
        int64_t ref = ndfc_get_int(ndfc_at(given, i), FIELD_REF);
        bool is_same = !ref || ref == ndfc_get_int(ndfc_at(stored, i), FIELD_REF);
        const ndfc_value *list = is_same && i < ndfc_count(stored) ? stored : given;
        ndfc_push_take(items, with_short_text(ndfc_at(list, i)));
    }
    return items;
}

/* NULL if nothing is known of it. */
static ndfc_value *quote_of(const ndfc_value *given, const ndfc_value *stored)
{
    static const char *const texts[] = {FIELD_SENDER_ID, FIELD_SENDER_NAME, FIELD_TEXT};
    static const char *const lists[] = {FIELD_IMAGES, FIELD_ATTACHMENTS};
    ndfc_value *quote = ndfc_map();
    for (size_t i = 0; i < NDFC_COUNT(texts); i++) {
        const ndfc_value *from = optional_text(given, texts[i]) ? given : stored;
        if (optional_text(from, texts[i]))
            ndfc_set(quote, texts[i], ndfc_get(from, texts[i]));
    }
    for (size_t i = 0; i < NDFC_COUNT(lists); i++) {
        ndfc_value *items = prefer_stored(ndfc_get(given, lists[i]), ndfc_get(stored, lists[i]));
        if (ndfc_count(items))
            ndfc_set(quote, lists[i], items);
        ndfc_free(items);
    }
    ndfc_replace_take(&quote, ndfc_count(quote) ? with_short_text(quote) : NULL);
    return quote;
}

static void set_quote_take(ndfc_value *message, ndfc_value *quote)
{
    if (quote)
        ndfc_set_take(message, FIELD_QUOTED, quote);
    else
        ndfc_unset(message, FIELD_QUOTED);
}

static bool is_before_reset(const conversation *conversation, const message_row *row)
{
    return row->seq && row->seq <= conversation->reset_seq;
}

static bool is_gone(const conversation *conversation, const message_row *row)
{
    return row->state == MESSAGE_RECALLED || row->state == MESSAGE_WITHHELD ||
           is_before_reset(conversation, row);
}

void quotes_drop_if_gone(const conversation *conversation, ndfc_value *message)
{
    message_row row = find_quoted(conversation, message);
    bool is_anothers = message_reply_to_bot(message) && !message_from_bot(row.message);
    if (!is_anothers && is_gone(conversation, &row))
        set_quote_take(message, NULL);
    message_row_clear(&row);
}

void quotes_resolve(const conversation *conversation, ndfc_value *message)
{
    message_row row = find_quoted(conversation, message);
    bool is_bots = message_from_bot(row.message);
    bool answers_bot = ndfc_get(message, FIELD_REPLY_TO_BOT)
                           ? message_reply_to_bot(message) || row.origin == ORIGIN_OWN
                           : is_bots;
    if (answers_bot && !is_bots) /* It is another's message, under the same id. */
        message_row_clear(&row);
    ndfc_set_take(message, FIELD_REPLY_TO_BOT, ndfc_bool(answers_bot));
    if (row.seq && !answers_bot)
        ndfc_set(message, FIELD_REPLY_TO, ndfc_get(row.message, FIELD_ID));

    bool is_shown = !is_gone(conversation, &row);
    if (row.state == MESSAGE_ASIDE) /* Only what the platform shows of it is read. */
        message_row_clear(&row);
    const ndfc_value *given = message_quoted(message);
    set_quote_take(message, (given || row.seq) && is_shown ? quote_of(given, row.message) : NULL);
    message_row_clear(&row);
}

/* Whether its words have been changed since it was posted, or something taken out of it. */
static bool is_rewritten(const conversation *conversation, const message_row *row)
{
    message_row posted =
        store_next_posted(conversation->chat->store, conversation->id, row->seq - 1, row->seq);
    const ndfc_value *was = posted.message;
    const ndfc_value *now = row->message;
    bool differs = strcmp(message_text(was), message_text(now)) != 0 ||
                   ndfc_count(message_images(was)) > ndfc_count(message_images(now)) ||
                   ndfc_count(message_attachments(was)) > ndfc_count(message_attachments(now));
    message_row_clear(&posted);
    return differs;
}

void quotes_follow_rewrite(const conversation *conversation, message_row *quoting)
{
    const ndfc_value *given = message_quoted(quoting->message);
    if (!given || message_reply_to_bot(quoting->message))
        return;
    store *store = conversation->chat->store;
    message_row row = store_message(store, conversation->id, message_reply_to(quoting->message));
    if (row.seq && is_rewritten(conversation, &row)) {
        bool is_excerpt = strstr(message_text(row.message), quote_text(given));
        ndfc_value *excerpt =
            is_excerpt ? NDFC_MAP({FIELD_TEXT, ndfc_text(quote_text(given))}) : NULL;
        ndfc_replace_take(&quoting->message, ndfc_copy(quoting->message));
        set_quote_take(quoting->message, quote_of(excerpt, row.message));
        store_replace_posted(store, quoting->seq, quoting->message);
        ndfc_free(excerpt);
    }
    message_row_clear(&row);
}

void quotes_follow_reset(const conversation *conversation, message_row *quoting)
{
    if (!conversation->reset_seq || !message_quoted(quoting->message))
        return;
    message_row row = find_quoted(conversation, quoting->message);
    if (is_before_reset(conversation, &row)) {
        ndfc_replace_take(&quoting->message, ndfc_copy(quoting->message));
        set_quote_take(quoting->message, NULL);
        store_replace_posted(conversation->chat->store, quoting->seq, quoting->message);
    }
    message_row_clear(&row);
}
