#include "plugins/discord/bookmarks.h"

#include <inttypes.h>

#include "plugins/discord/latest.h"

enum {
    MAX_BOOKMARKS = 100,
};

bool bookmarks_note(ndfc_value **bookmarks, const char *stream_id, const ndfc_value *message)
{
    const char *channel = discord_id_in(message, "channel_id");
    uint64_t id = discord_id_number(discord_id_in(message, "id"));
    ndfc_value *known = ndfc_share(ndfc_get(*bookmarks, channel));
    if (!known && !id)
        return false;
    latest_set_take(bookmarks, MAX_BOOKMARKS, channel,
                    known ? known
                          : NDFC_MAP({"stream_id", ndfc_text(stream_id)},
                                     {"after", ndfc_textf("%" PRIu64, id - 1)}));
    return !known;
}

/* A bookmark may be shared with a save, so it is replaced and never changed. */
static void change_take(ndfc_value *bookmarks, const char *channel, const char *key,
                        ndfc_value *value)
{
    ndfc_value *changed = ndfc_copy(ndfc_get(bookmarks, channel));
    ndfc_set_take(changed, key, value);
    ndfc_set_take(bookmarks, channel, changed);
}

void bookmarks_move(ndfc_value *bookmarks, const char *channel, const char *message_id)
{
    const ndfc_value *known = ndfc_get(bookmarks, channel);
    if (known && discord_id_number(message_id) > discord_id_number(ndfc_get_text(known, "after")))
        change_take(bookmarks, channel, "after", ndfc_text(message_id));
}

void bookmarks_open_gap(ndfc_value *bookmarks)
{
    for (size_t i = 0; i < ndfc_count(bookmarks); i++)
        change_take(bookmarks, ndfc_key_at(bookmarks, i), "gaps",
                    ndfc_int(ndfc_get_int(ndfc_at(bookmarks, i), "gaps") + 1));
}

void bookmarks_close_gaps(ndfc_value *bookmarks, const char *channel, int64_t gaps)
{
    if (gaps > 0 && ndfc_get_int(ndfc_get(bookmarks, channel), "gaps") == gaps)
        change_take(bookmarks, channel, "gaps", ndfc_int(0));
}
