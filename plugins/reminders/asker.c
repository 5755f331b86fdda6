#include "plugins/reminders/asker.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/words/words.h"

enum {
    WINDOW_SECONDS = 120
};

static bool addresses_bot(const ndfc_value *message)
{
    return ndfc_get_bool(message, "mentions_bot") || ndfc_get_bool(message, "reply_to_bot");
}

static const ndfc_value *message_at(const ndfc_value *rows, size_t index)
{
    return ndfc_get(ndfc_at(rows, index), "message");
}

/* The length of the sender's name if `who` has it, so that "Ann Lee" outranks "Ann"; or else 0. */
static size_t named_length(const ndfc_value *message, const char *who)
{
    const char *given = ndfc_get_text(message, "sender_name");
    char *name = ndfc_text_fold(*given ? given : ndfc_get_text(message, "sender_id"));
    char *text = ndfc_text_fold(who);
    size_t length = *name && words_find(text, text, name) ? strlen(name) : 0;
    free(text);
    free(name);
    return length;
}

static bool has_same_sender(const ndfc_value *one, const ndfc_value *other)
{
    return ndfc_is(one, "sender_id", ndfc_get_text(other, "sender_id"));
}

asker asker_find(const ndfc_value *rows, const ndfc_value *trigger, const char *who)
{
    asker asker = {trigger, .is_certain = true};
    size_t end = ndfc_count(rows);
    while (end > 0 && !ndfc_is(message_at(rows, end - 1), "id", ndfc_get_text(trigger, "id")))
        end--;
    size_t longest_name = 0;
    for (; end > 0; end--) {
        const ndfc_value *message = message_at(rows, end - 1);
        if (ndfc_get_bool(message, "from_bot") ||
            ndfc_get_float(message, "time") < ndfc_get_float(trigger, "time") - WINDOW_SECONDS)
            break;
        const ndfc_value *row = ndfc_at(rows, end - 1);
        bool is_read = ndfc_is(row, "state", "unread") || ndfc_is(row, "state", "history");
        if (!is_read || !addresses_bot(message))
            continue;
        size_t length = named_length(message, who);
        if (!addresses_bot(asker.message) || length > longest_name) {
            asker.message = message;
            longest_name = length;
        }
        asker.is_certain &= has_same_sender(message, trigger);
        asker.has_rival |= !has_same_sender(message, asker.message);
    }
    asker.has_rival &= longest_name == 0;
    return asker;
}
