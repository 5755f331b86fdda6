#include "plugins/telegram/message.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <ndfc/text.h>

#include "plugins/kit/cut.h"

enum {
    MAX_MESSAGE_UNITS = 4096,
    MAX_MENTION_UNITS = 130, /* a first and a last name */
};

/* Reads a number other than 0 that follows `prefix`, and moves *text past it. */
static bool read_number(const char **text, const char *prefix, int64_t *number)
{
    size_t size = strlen(prefix);
    if (strncmp(*text, prefix, size) != 0)
        return false;

    char *end;
    errno = 0;
    *number = strtoll(*text + size, &end, 10);
    *text = end;
    return errno == 0 && *number != 0;
}

/* The number in a text that holds nothing else, or 0. */
static int64_t id_of(const char *text)
{
    int64_t id = 0;
    return read_number(&text, "", &id) && !*text && id > 0 ? id : 0;
}

bool message_read_stream(const char *stream_id, chat_address *address)
{
    *address = (chat_address){0};
    if (!read_number(&stream_id, "telegram:", &address->bot) ||
        !read_number(&stream_id, ":", &address->chat))
        return false;
    return !*stream_id || (read_number(&stream_id, ":", &address->topic) && !*stream_id);
}

/* From Telegram to the host */

static ndfc_value *id_text(const ndfc_value *object, const char *key)
{
    return ndfc_textf("%" PRId64, ndfc_get_int(object, key));
}

static ndfc_value *stream_of(const ndfc_value *message, const ndfc_value *me)
{
    ndfc_buffer stream = {0};
    ndfc_buffer_printf(&stream, "telegram:%" PRId64 ":%" PRId64, ndfc_get_int(me, "id"),
                       ndfc_get_int(ndfc_get(message, "chat"), "id"));
    /* Outside a forum, message_thread_id only names a chain of replies. */
    if (ndfc_get_bool(message, "is_topic_message"))
        ndfc_buffer_printf(&stream, ":%" PRId64, ndfc_get_int(message, "message_thread_id"));
    return ndfc_text_take(ndfc_buffer_finish(&stream));
}

/* Beside sender_chat, as for an anonymous admin, `from` is a dummy that all such senders share. */
static const ndfc_value *sender_of(const ndfc_value *message)
{
    if (ndfc_get(message, "sender_chat"))
        return ndfc_get(message, "sender_chat");
    return ndfc_get(message, ndfc_get(message, "from") ? "from" : "chat");
}

static ndfc_value *name_of(const ndfc_value *sender)
{
    ndfc_buffer name = {0};
    ndfc_buffer_join(&name, " ", ndfc_get_text(sender, "title"));
    ndfc_buffer_join(&name, " ", ndfc_get_text(sender, "first_name"));
    ndfc_buffer_join(&name, " ", ndfc_get_text(sender, "last_name"));
    return name.size ? ndfc_text_take(ndfc_buffer_finish(&name)) : id_text(sender, "id");
}

static bool is_me(const ndfc_value *user, const ndfc_value *me)
{
    return user && ndfc_get_int(user, "id") == ndfc_get_int(me, "id");
}

static ndfc_value *words_of(const ndfc_value *entity, const char *text)
{
    const char *start = text + kit_span(text, (size_t)ndfc_get_int(entity, "offset"), KIT_UTF16);
    return ndfc_text_sized(start,
                           kit_span(start, (size_t)ndfc_get_int(entity, "length"), KIT_UTF16));
}

/* The entity is a linked name, `@username` or `/command@username`. */
static bool names_me(const ndfc_value *entity, const char *words, const ndfc_value *me)
{
    if (ndfc_is(entity, "type", "text_mention"))
        return is_me(ndfc_get(entity, "user"), me);
    const char *sign = strchr(words, '@');
    return sign && strcasecmp(sign + 1, ndfc_get_text(me, "username")) == 0;
}

/* Whether the bot is mentioned. Other people's mentions go into `others` as they are written, so
 * that a name which holds the bot's is not taken for it. */
static bool read_mentions(const ndfc_value *message, const ndfc_value *me, ndfc_value *others)
{
    bool is_caption = !ndfc_get(message, "text");
    const char *text = ndfc_get_text(message, is_caption ? "caption" : "text");
    const ndfc_value *entities = ndfc_get(message, is_caption ? "caption_entities" : "entities");
    bool mentions_me = false;
    for (size_t i = 0; i < ndfc_count(entities); i++) {
        const ndfc_value *entity = ndfc_at(entities, i);
        bool is_command = ndfc_is(entity, "type", "bot_command");
        if (!is_command && !ndfc_is(entity, "type", "mention") &&
            !ndfc_is(entity, "type", "text_mention"))
            continue;

        ndfc_value *words = words_of(entity, text);
        if (names_me(entity, ndfc_as_text(words), me))
            mentions_me = true;
        else if (!is_command)
            ndfc_push(others, words);
        ndfc_free(words);
    }
    return mentions_me;
}

/* Its words, after a placeholder for anything that the model cannot be shown. */
static char *text_of(const ndfc_value *message)
{
    /* An animation also has `document`, and a venue `location`: the first match counts. */
    static const char *const kinds[] = {
        "sticker", "animation", "voice",   "audio", "video", "video_note", "document",
        "venue",   "location",  "contact", "poll",  "dice",  "story",
    };
    ndfc_buffer text = {0};
    for (size_t i = 0; i < NDFC_COUNT(kinds) && !text.size; i++) {
        const ndfc_value *attachment = ndfc_get(message, kinds[i]);
        if (!attachment)
            continue;
        ndfc_buffer_printf(&text, "[%s", kinds[i]);
        ndfc_buffer_join(&text, " ", ndfc_get_text(attachment, "emoji"));
        ndfc_buffer_add_text(&text, "]");
    }
    ndfc_buffer_join(&text, " ", ndfc_get_text(message, "text"));
    ndfc_buffer_join(&text, " ", ndfc_get_text(message, "caption"));
    return ndfc_buffer_finish(&text);
}

ndfc_value *message_to_post(const ndfc_value *message, const ndfc_value *me)
{
    char *text = text_of(message);
    if (!text[0] && !ndfc_get(message, "photo")) {
        free(text);
        return NULL;
    }

    const ndfc_value *sender = sender_of(message);
    ndfc_value *mentioned = ndfc_list();
    bool mentions_me = read_mentions(message, me, mentioned);
    ndfc_value *extra = NDFC_MAP({"username", ndfc_text(ndfc_get_text(sender, "username"))},
                                 {"mentioned", mentioned});
    ndfc_value *post =
        NDFC_MAP({"id", id_text(message, "message_id")}, {"sender_id", id_text(sender, "id")},
                 {"sender_name", name_of(sender)}, {"text", ndfc_text_take(text)},
                 {"time", ndfc_float(ndfc_get_float(message, "date"))},
                 {"mentions_bot", ndfc_bool(mentions_me)},
                 {"from_bot", ndfc_bool(is_me(sender, me))}, {"extra", extra});

    /* In a topic, a message that quotes nothing "replies" to the topic's creation. */
    const ndfc_value *quoted = ndfc_get(message, "reply_to_message");
    if (quoted && !ndfc_get(quoted, "forum_topic_created")) {
        ndfc_set_take(post, "reply_to", id_text(quoted, "message_id"));
        ndfc_set_take(post, "reply_to_bot", ndfc_bool(is_me(sender_of(quoted), me)));
    }

    bool is_private = ndfc_is(ndfc_get(message, "chat"), "type", "private");
    return NDFC_MAP({"stream_id", stream_of(message, me)},
                    {"chat_type", ndfc_text(is_private ? "private" : "group")}, {"message", post});
}

const char *message_photo(const ndfc_value *message, int64_t max_bytes)
{
    const ndfc_value *sizes = ndfc_get(message, "photo");
    const ndfc_value *best = NULL;
    for (size_t i = 0; i < ndfc_count(sizes) && max_bytes > 0; i++) {
        const ndfc_value *size = ndfc_at(sizes, i);
        if (ndfc_get_int(size, "file_size") <= max_bytes &&
            ndfc_get_int(size, "width") >= ndfc_get_int(best, "width"))
            best = size;
    }
    return best ? ndfc_get_text(best, "file_id") : NULL;
}

/* From the host to Telegram */

/* The words that link to the sender named by `at`, or NULL. Only the trigger's name is known. */
static char *mention_of(const ndfc_value *delivery, chat_address address)
{
    const char *at = ndfc_get_text(delivery, "at");
    if (address.chat > 0 || !id_of(at))
        return NULL;

    const ndfc_value *trigger = ndfc_get(delivery, "trigger");
    const char *name =
        ndfc_is(trigger, "sender_id", at) ? ndfc_get_text(trigger, "sender_name") : at;
    return ndfc_format("@%.*s", (int)kit_span(name, MAX_MENTION_UNITS, KIT_UTF16), name);
}

ndfc_value *message_pieces(const ndfc_value *delivery, chat_address address)
{
    ndfc_buffer text = {0};
    char *mention = mention_of(delivery, address);
    ndfc_buffer_add_text(&text, mention ? mention : "");
    ndfc_buffer_join(&text, " ", ndfc_get_text(delivery, "text"));
    free(mention);

    char *whole = ndfc_text_trim(text.data ? text.data : "");
    free(text.data);
    ndfc_value *pieces = kit_cut(whole, MAX_MESSAGE_UNITS, KIT_UTF16);
    free(whole);
    return pieces;
}

ndfc_value *message_target(chat_address address)
{
    ndfc_value *arguments = NDFC_MAP({"chat_id", ndfc_int(address.chat)});
    if (address.topic)
        ndfc_set_take(arguments, "message_thread_id", ndfc_int(address.topic));
    return arguments;
}

ndfc_value *message_to_send(const ndfc_value *delivery, chat_address address, const char *piece,
                            bool is_first)
{
    ndfc_value *arguments = message_target(address);
    ndfc_set_take(arguments, "text", ndfc_text(piece));
    if (!is_first)
        return arguments;

    int64_t quoted = id_of(ndfc_get_text(delivery, "reply_to"));
    if (quoted && quoted <= INT32_MAX)
        ndfc_set_take(arguments, "reply_parameters",
                      NDFC_MAP({"message_id", ndfc_int(quoted)},
                               {"allow_sending_without_reply", ndfc_bool(true)}));

    char *mention = mention_of(delivery, address);
    if (mention) {
        ndfc_value *user = NDFC_MAP({"id", ndfc_int(id_of(ndfc_get_text(delivery, "at")))});
        ndfc_value *entity = NDFC_MAP(
            {"type", ndfc_text("text_mention")}, {"offset", ndfc_int(0)},
            {"length", ndfc_int((int64_t)kit_measure(mention, KIT_UTF16))}, {"user", user});
        ndfc_set_take(arguments, "entities", NDFC_LIST(entity));
    }
    free(mention);
    return arguments;
}
