/* Makes jobs of the updates of one poll, and notes what they teach. */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "plugins/telegram/message.h"
#include "plugins/telegram/notice.h"
#include "plugins/telegram/people.h"
#include "plugins/telegram/telegram.h"
#include "proto/items.h"

static bool is_allowed(const telegram *bot, int64_t chat)
{
    const ndfc_value *allowed = ndfc_get(ndfc_config(bot->plugin), "allowed_chats");
    char *id = ndfc_format("%" PRId64, chat);
    bool is_listed = ndfc_holds_text(allowed, id);
    free(id);
    return is_listed || ndfc_count(allowed) == 0;
}

static bool admit(telegram *bot, const ndfc_value *event)
{
    chat_address address = chat_of(&bot->account, event);
    if (!address.chat || ndfc_is(ndfc_get(event, "chat"), "type", "channel"))
        return false;
    if (is_allowed(bot, address.chat) || is_allowed(bot, address.first_chat))
        return true;
    if (address.chat != bot->last_refused_chat)
        ndfc_log("ignoring chat %" PRId64 ", which is not in allowed_chats", address.chat);
    bot->last_refused_chat = address.chat;
    return false;
}

/* When a group becomes a supergroup, Telegram says so in both chats, in either order. */
static void note_move(telegram *bot, const ndfc_value *message)
{
    int64_t chat = ndfc_get_int(ndfc_get(message, "chat"), "id");
    int64_t from = ndfc_get_int(message, "migrate_from_chat_id");
    int64_t group = from ? from : chat;
    int64_t supergroup = from ? chat : ndfc_get_int(message, "migrate_to_chat_id");
    if (supergroup && (is_allowed(bot, group) || is_allowed(bot, supergroup)) &&
        chat_note_move(&bot->account, group, supergroup))
        ndfc_log("chat %" PRId64 " is now the supergroup %" PRId64 ", and keeps its conversation",
                 group, supergroup);
}

/* Mutes. Telegram mutes the bot in a whole forum, where the host knows a conversation for each
 * topic. So a topic is told before its next message, and again at each change. */

static char *mute_key(const ndfc_value *event)
{
    return ndfc_format("%" PRId64, ndfc_get_int(ndfc_get(event, "chat"), "id"));
}

static void tell_topic(telegram *bot, const ndfc_value *update, const ndfc_value *stream_id)
{
    ndfc_value *notices = notice_list(&bot->account, update, time(NULL));
    if (ndfc_count(notices) > 0) {
        ndfc_value *notice = ndfc_copy(ndfc_at(notices, 0));
        ndfc_set(notice, "stream_id", stream_id);
        jobs_add_take(bot, "notify", notice, "");
    }
    ndfc_free(notices);
}

static void note_mute(telegram *bot, const ndfc_value *update, bool is_muted)
{
    char *key = mute_key(ndfc_get(update, "my_chat_member"));
    const ndfc_value *topics = ndfc_get(ndfc_get(bot->mutes, key), "topics");
    for (size_t i = 0; i < ndfc_count(topics); i++)
        tell_topic(bot, update, ndfc_at(topics, i));
    if (is_muted)
        ndfc_set_take(bot->mutes, key,
                      NDFC_MAP({"update", ndfc_share(update)}, {"topics", ndfc_share(topics)}));
    else
        ndfc_unset(bot->mutes, key);
    free(key);
}

static void mute_topic(telegram *bot, const ndfc_value *message, const ndfc_value *stream_id)
{
    char *key = mute_key(message);
    const ndfc_value *mute = ndfc_get(bot->mutes, key);
    if (mute && !ndfc_holds_text(ndfc_get(mute, "topics"), ndfc_as_text(stream_id))) {
        tell_topic(bot, ndfc_get(mute, "update"), stream_id);
        ndfc_value *changed = ndfc_copy(mute);
        items_push_under_take(changed, "topics", ndfc_share(stream_id));
        ndfc_set_take(bot->mutes, key, changed);
    }
    free(key);
}

/* Each kind of update */

static void take_message(telegram *bot, const ndfc_value *message)
{
    people_remember(&bot->account, ndfc_get(ndfc_get(message, "reply_to_message"), "from"));
    people_remember(&bot->account, people_sender(message));
    int64_t max_bytes = (int64_t)kit_media_max_bytes(bot->plugin);
    ndfc_value *post = message_to_post(&bot->account, message, max_bytes);
    if (!post)
        return;
    if (ndfc_get_bool(message, "is_topic_message"))
        mute_topic(bot, message, ndfc_get(post, "stream_id"));
    jobs_add_take(bot, "post", post, ndfc_get_text(message, "media_group_id"));
}

static void take_edit(telegram *bot, const ndfc_value *message)
{
    ndfc_value *edit = message_to_edit(&bot->account, message);
    if (edit)
        jobs_add_take(bot, "edit", edit, "");
}

static void take_notices(telegram *bot, const ndfc_value *update)
{
    ndfc_value *notices = notice_list(&bot->account, update, time(NULL));
    for (size_t i = 0; i < ndfc_count(notices); i++)
        if (notice_is_news(bot->recent_joins, ndfc_at(notices, i)))
            jobs_add_take(bot, "notify", ndfc_share(ndfc_at(notices, i)), "");
    if (ndfc_has(update, "my_chat_member"))
        note_mute(bot, update, ndfc_is(ndfc_at(notices, 0), "kind", "muted"));
    ndfc_free(notices);
}

/* Beside its id, an update has one field. */
static const ndfc_value *event_of(const ndfc_value *update)
{
    for (size_t i = 0; i < ndfc_count(update); i++)
        if (ndfc_has(ndfc_at(update, i), "chat"))
            return ndfc_at(update, i);
    return NULL;
}

static void take_update(telegram *bot, const ndfc_value *update)
{
    const ndfc_value *event = event_of(update);
    if (!admit(bot, event))
        return;

    notice_forget(bot->recent_joins, ndfc_get_int(event, "date"));
    if (ndfc_has(update, "message"))
        take_message(bot, event);
    else if (ndfc_has(update, "edited_message"))
        take_edit(bot, event);
    else if (ndfc_has(update, "chat_member"))
        roles_note_change(bot, event);
    take_notices(bot, update);
}

void intake_updates(telegram *bot, const ndfc_value *updates)
{
    /* Other news of a supergroup may come just before the news of its move. */
    for (size_t i = 0; i < ndfc_count(updates); i++)
        note_move(bot, ndfc_get(ndfc_at(updates, i), "message"));
    for (size_t i = 0; i < ndfc_count(updates); i++)
        take_update(bot, ndfc_at(updates, i));
}
