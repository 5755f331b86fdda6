#include "chat/inbox/echo.h"

#include <ctype.h>
#include <string.h>

#include "chat/outbox/delivery.h"
#include "store/messages.h"

enum {
    LOOKBACK = 20, /* messages */
    COMPARED_WORDS = 32,
    SHORTEST_LATE_PIECE = 16, /* bytes; a person may well repeat a word or two of the bot's */
};

bool echo_has_own_id(const conversation *conversation, const ndfc_value *message)
{
    message_row row =
        store_own_message(conversation->chat->store, conversation->id, message_id(message));
    bool found = row.seq != 0;
    message_row_clear(&row);
    return found;
}

static size_t word_size(const char *text)
{
    size_t size = 0;
    while (isalnum((unsigned char)text[size]) || (unsigned char)text[size] > 0x7f)
        size++;
    return size;
}

/* An adapter drops Markdown's marks, adds a few of its own and may cut the text in pieces. */
static bool is_mostly_from(const char *piece, const char *text)
{
    size_t found = 0;
    size_t missing = 0;
    size_t text_size = strlen(text);
    for (int words = 0; *piece && words < COMPARED_WORDS;) {
        size_t size = word_size(piece);
        if (memmem(text, text_size, piece, size))
            found += size;
        else
            missing += size;
        words += size > 0;
        piece += size ? size : 1;
    }
    return found > 2 * missing;
}

static bool repeats_delivery(const conversation *conversation, const char *words)
{
    const reply *reply = delivery_reply(conversation);
    if (!reply)
        return false;
    bool is_sending = conversation->delivery_stage == DELIVERY_SENDING;
    if (!*words) /* A platform may show each attachment as a message of its own. */
        return reply->attachments != NULL;
    return strcmp(words, reply->text) == 0 ||
           (is_sending && reply->markdown && is_mostly_from(words, reply->text));
}

static bool repeats_sent(const message_row *row, const char *words, int64_t now_ms)
{
    const char *text = message_text(row->message);
    bool is_fresh = row->time_ms > now_ms - MINUTE_MS;
    if (!*words)
        return is_fresh && ndfc_has(message_extra(row->message), FIELD_ATTACHMENTS);
    return strcmp(words, text) == 0 ||
           (is_fresh && strlen(words) >= SHORTEST_LATE_PIECE && is_mostly_from(words, text));
}

bool echo_repeats_reply(const conversation *conversation, const ndfc_value *message)
{
    const chat *chat = conversation->chat;
    const char *words = message_text(message);
    bool known = repeats_delivery(conversation, words);
    message_rows rows = store_latest(chat->store, conversation->id, LOOKBACK);
    for (const message_row *row = rows.items; !known && row != rows.items + rows.count; row++)
        known = row->origin == ORIGIN_OWN && repeats_sent(row, words, clock_now_ms(chat->clock));
    message_rows_clear(&rows);
    return known;
}
