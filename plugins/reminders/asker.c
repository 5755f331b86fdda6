#include "plugins/reminders/asker.h"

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

asker asker_find(const ndfc_value *rows, const ndfc_value *trigger)
{
    asker asker = {trigger, true};
    size_t end = ndfc_count(rows);
    while (end > 0 && !ndfc_is(message_at(rows, end - 1), "id", ndfc_get_text(trigger, "id")))
        end--;
    for (; end > 0; end--) {
        const ndfc_value *message = message_at(rows, end - 1);
        if (ndfc_get_bool(message, "from_bot") ||
            ndfc_get_float(message, "time") < ndfc_get_float(trigger, "time") - WINDOW_SECONDS)
            break;
        const ndfc_value *row = ndfc_at(rows, end - 1);
        bool is_read = ndfc_is(row, "state", "unread") || ndfc_is(row, "state", "history");
        if (!is_read || !addresses_bot(message))
            continue;
        if (!addresses_bot(asker.message))
            asker.message = message;
        asker.is_certain &= ndfc_is(message, "sender_id", ndfc_get_text(trigger, "sender_id"));
    }
    return asker;
}
