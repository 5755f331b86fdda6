#include "plugins/onebot/incoming.h"

#include "plugins/onebot/content.h"
#include "plugins/onebot/files.h"
#include "plugins/onebot/notices.h"

enum {
    MAX_QUOTED_BYTES = 8000,
};

static int64_t sender_of(const ndfc_value *event)
{
    int64_t id = qq_get_number(event, "user_id");
    return id ? id : qq_get_number(ndfc_get(event, "sender"), "user_id");
}

static void set_sender(ndfc_value *message, int64_t id, const ndfc_value *event)
{
    const char *name = ndfc_get_text(ndfc_get(event, "anonymous"), "name");
    ndfc_set_take(message, "sender_id", qq_id_text(id));
    reader_set_name(message, "sender_name",
                    *name ? name : reader_first_text(ndfc_get(event, "sender"), "card nickname"));
}

static void set_role(ndfc_value *message, const ndfc_value *sender)
{
    if (ndfc_is(sender, "role", "owner") || ndfc_is(sender, "role", "admin") ||
        ndfc_is(sender, "role", "member"))
        ndfc_set(message, "sender_role", ndfc_get(sender, "role"));
}

/* Ids are short hashes, so the one that is quoted may by now be that of another chat's message. */
static bool is_elsewhere(const ndfc_value *quoted, qq_chat chat)
{
    if (ndfc_is(quoted, "message_type", chat.is_group ? "private" : "group"))
        return true;
    int64_t peer = chat.is_group ? qq_get_number(quoted, "group_id") : sender_of(quoted);
    return peer && peer != chat.peer && peer != chat.account;
}

static void add_quote(reader *reader, ndfc_value *message)
{
    int64_t id = qq_get_number(message, "reply_to");
    const ndfc_value *found =
        reader_look_up_take(reader, "get_msg", NDFC_MAP({"message_id", ndfc_int(id)}));
    if (!ndfc_get(found, "message") || is_elsewhere(found, reader->chat))
        return;
    ndfc_value *quote = content_read(reader, ndfc_get(found, "message"), 0);
    ndfc_unset(quote, "reply_to");
    ndfc_unset(quote, "mentions");
    ndfc_unset(quote, "mentions_bot");
    ndfc_set_take(quote, "text", reader_shorten(ndfc_get_text(quote, "text"), MAX_QUOTED_BYTES));
    /* NapCat knows a recalled message, but nothing that it held. */
    if (ndfc_count(quote) > 1 || *ndfc_get_text(quote, "text")) {
        set_sender(quote, sender_of(found), found);
        ndfc_set(message, "quoted", quote);
    }
    if (sender_of(found) == reader->chat.account)
        ndfc_set_take(message, "reply_to_bot", ndfc_bool(true));
    ndfc_free(quote);
}

static bool is_from_bot(const ndfc_value *event, int64_t account)
{
    return sender_of(event) == account || ndfc_is(event, "post_type", "message_sent");
}

static incoming post_take(qq_chat chat, const ndfc_value *event, ndfc_value *message)
{
    bool from_bot = is_from_bot(event, chat.account);
    set_sender(message, from_bot ? chat.account : sender_of(event), event);
    if (chat.is_group)
        set_role(message, ndfc_get(event, "sender"));
    if (ndfc_get_float(event, "time") > 0)
        ndfc_set(message, "time", ndfc_get(event, "time"));
    if (from_bot)
        ndfc_set_take(message, "from_bot", ndfc_bool(true));
    return (incoming){"post",
                      NDFC_MAP({"stream_id", qq_chat_stream(chat)},
                               {"chat_type", ndfc_text(chat.is_group ? "group" : "private")},
                               {"message", message}, {"reuses_ids", ndfc_bool(true)})};
}

static incoming read_message(reader *reader, const ndfc_value *event)
{
    qq_chat chat = {reader->chat.account, ndfc_is(event, "message_type", "group"),
                    sender_of(event)};
    if (chat.is_group)
        chat.peer = qq_get_number(event, "group_id");
    else if (chat.peer == chat.account)
        chat.peer = qq_get_number(event, "target_id");
    /* A system notice in a group has the shape of a message, but no one to answer. */
    bool is_chat = chat.is_group ? !ndfc_is(event, "sub_type", "notice")
                                 : ndfc_is(event, "message_type", "private");
    if (!is_chat || !chat.peer || !ndfc_get(event, "message_id"))
        return (incoming){0};

    reader->chat = chat;
    ndfc_value *message = content_read(reader, ndfc_get(event, "message"), 0);
    ndfc_set_take(message, "id", qq_id_text(qq_get_number(event, "message_id")));
    /* The bot's own message starts no turn, so it is not worth a question. */
    if (is_from_bot(event, chat.account))
        ndfc_replace_take(&reader->wanted, NULL);
    else if (ndfc_has(message, "reply_to"))
        add_quote(reader, message);
    return post_take(chat, event, message);
}

static incoming read_upload(reader *reader, const ndfc_value *event, const char *id)
{
    if (is_from_bot(event, reader->chat.account))
        return (incoming){0};
    ndfc_value *file =
        file_attachment(reader->max_file_bytes ? reader : NULL, ndfc_get(event, "file"));
    return post_take(reader->chat, event,
                     NDFC_MAP({"id", ndfc_textf("file-%s", id)}, {"text", ndfc_text("")},
                              {"attachments", NDFC_LIST(file)}));
}

static incoming read_recall(qq_chat chat, const ndfc_value *event)
{
    ndfc_value *id = qq_id_text(qq_get_number(event, "message_id"));
    return (incoming){"recall", NDFC_MAP({"stream_id", qq_chat_stream(chat)}, {"message_id", id})};
}

bool incoming_is_message(const ndfc_value *event)
{
    return ndfc_is(event, "post_type", "message") || ndfc_is(event, "post_type", "message_sent");
}

bool incoming_is_upload(const ndfc_value *event)
{
    return ndfc_is(event, "notice_type", "group_upload") ||
           ndfc_is(event, "notice_type", "offline_file");
}

incoming incoming_read(reader *reader, const ndfc_value *event, const char *id)
{
    if (incoming_is_message(event))
        return read_message(reader, event);
    reader->chat = qq_chat_of(event, reader->chat.account);
    if (!reader->chat.peer)
        return (incoming){0};
    if (incoming_is_upload(event))
        return read_upload(reader, event, id);
    if (ndfc_is(event, "notice_type", "group_recall") ||
        ndfc_is(event, "notice_type", "friend_recall"))
        return read_recall(reader->chat, event);
    ndfc_value *notice = notice_read(reader, event, id);
    return (incoming){notice ? "notify" : NULL, notice};
}
