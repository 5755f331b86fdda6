#include "plugins/telegram/chat.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "proto/prefix.h"

/* Telegram's message ids have 31 bits. */
static const int64_t moved_id_base = 10000000000;

/* Reads a number other than 0 that follows `prefix`, and moves *text past it. */
static bool read_number(const char **text, const char *prefix, int64_t *number)
{
    const char *digits = after_prefix(*text, prefix);
    if (!digits)
        return false;

    char *end;
    errno = 0;
    *number = strtoll(digits, &end, 10);
    if (errno != 0 || *number == 0)
        return false;
    *text = end;
    return true;
}

int64_t chat_number(const char *text)
{
    int64_t number = 0;
    return read_number(&text, "", &number) && !*text && number > 0 ? number : 0;
}

static int64_t chat_now(const account *account, int64_t first_chat)
{
    char *key = ndfc_format("%" PRId64, first_chat);
    int64_t supergroup = ndfc_get_int(account->moves, key);
    free(key);
    return supergroup ? supergroup : first_chat;
}

static int64_t chat_at_first(const account *account, int64_t chat)
{
    for (size_t i = 0; i < ndfc_count(account->moves); i++)
        if (ndfc_as_int(ndfc_at(account->moves, i)) == chat)
            return strtoll(ndfc_key_at(account->moves, i), NULL, 10);
    return chat;
}

bool chat_note_move(account *account, int64_t group, int64_t supergroup)
{
    if (group >= 0 || supergroup >= 0 || chat_now(account, group) == supergroup)
        return false;

    char *key = ndfc_format("%" PRId64, group);
    ndfc_set_take(account->moves, key, ndfc_int(supergroup));
    free(key);
    return true;
}

bool chat_read(const account *account, const char *stream_id, chat_address *address)
{
    *address = (chat_address){0};
    if (!read_number(&stream_id, "telegram:", &address->bot) ||
        !read_number(&stream_id, ":", &address->first_chat))
        return false;

    address->chat = chat_now(account, address->first_chat);
    if (!read_number(&stream_id, ":dm:", &address->subscriber))
        read_number(&stream_id, ":", &address->topic);
    return !*stream_id;
}

/* A topic of direct messages has its subscriber's id. A reaction names only the subscriber. */
static int64_t subscriber_of(const ndfc_value *event)
{
    const ndfc_value *topic = ndfc_get(event, "direct_messages_topic");
    if (topic || !ndfc_get_bool(ndfc_get(event, "chat"), "is_direct_messages"))
        return ndfc_get_int(topic, "topic_id");
    return ndfc_get_int(ndfc_get(event, ndfc_has(event, "user") ? "user" : "from"), "id");
}

chat_address chat_of(const account *account, const ndfc_value *event)
{
    int64_t chat = ndfc_get_int(ndfc_get(event, "chat"), "id");
    chat_address address = {
        .bot = ndfc_get_int(account->me, "id"),
        .chat = chat,
        .first_chat = chat_at_first(account, chat),
        .subscriber = subscriber_of(event),
    };
    /* Outside a forum, message_thread_id only names a chain of replies. */
    if (!address.subscriber && ndfc_get_bool(event, "is_topic_message"))
        address.topic = ndfc_get_int(event, "message_thread_id");
    return address;
}

bool chat_is_group(chat_address address)
{
    return address.chat < 0 && !address.subscriber;
}

ndfc_value *chat_params(chat_address address)
{
    ndfc_buffer stream = {0};
    ndfc_buffer_printf(&stream, "telegram:%" PRId64 ":%" PRId64, address.bot, address.first_chat);
    if (address.subscriber)
        ndfc_buffer_printf(&stream, ":dm:%" PRId64, address.subscriber);
    if (address.topic)
        ndfc_buffer_printf(&stream, ":%" PRId64, address.topic);
    return NDFC_MAP({"stream_id", ndfc_text_take(ndfc_buffer_finish(&stream))},
                    {"chat_type", ndfc_text(chat_is_group(address) ? "group" : "private")});
}

ndfc_value *chat_arguments(chat_address address)
{
    ndfc_value *arguments = NDFC_MAP({"chat_id", ndfc_int(address.chat)});
    if (address.subscriber)
        ndfc_set_take(arguments, "direct_messages_topic_id", ndfc_int(address.subscriber));
    if (address.topic)
        ndfc_set_take(arguments, "message_thread_id", ndfc_int(address.topic));
    return arguments;
}

static int64_t id_base(chat_address address)
{
    return address.chat == address.first_chat ? 0 : moved_id_base;
}

ndfc_value *chat_host_id(chat_address address, const ndfc_value *message)
{
    uint64_t id = (uint64_t)ndfc_get_int(message, "message_id");
    return ndfc_textf("%" PRIu64, id + (uint64_t)id_base(address));
}

int64_t chat_message_id(chat_address address, int64_t host_id)
{
    int64_t base = id_base(address);
    return host_id > base && host_id - base <= INT32_MAX ? host_id - base : 0;
}
