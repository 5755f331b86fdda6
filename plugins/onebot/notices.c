#include "plugins/onebot/notices.h"

#include "plugins/onebot/faces.h"

ndfc_value *notice_new_take(qq_chat chat, const char *kind, int64_t sender, const ndfc_value *event,
                            ndfc_value *data)
{
    ndfc_set(data, "event", event);
    ndfc_value *notice = NDFC_MAP({"stream_id", qq_chat_stream(chat)},
                                  {"chat_type", ndfc_text(chat.is_group ? "group" : "private")},
                                  {"kind", ndfc_text(kind)}, {"data", data});
    if (sender)
        ndfc_set_take(notice, "sender_id", qq_id_text(sender));
    return notice;
}

/* No notice holds a name, so the client is asked for it. */
static ndfc_value *data_with_name(reader *reader, int64_t user, bool is_member)
{
    ndfc_value *params = NDFC_MAP({"user_id", ndfc_int(user)});
    if (is_member)
        ndfc_set_take(params, "group_id", ndfc_int(reader->chat.peer));
    const ndfc_value *person = reader_look_up_take(
        reader, is_member ? "get_group_member_info" : "get_stranger_info", params);
    ndfc_value *data = ndfc_map();
    reader_set_name(data, "name", reader_first_text(person, "card nickname"));
    return data;
}

static ndfc_value *read_membership(reader *reader, const ndfc_value *event, bool has_joined)
{
    int64_t user = qq_get_number(event, "user_id");
    if (has_joined && user == reader->chat.account)
        return NULL;
    ndfc_value *data = data_with_name(reader, user, has_joined);
    int64_t by = qq_get_number(event, "operator_id");
    if (by && by != user)
        ndfc_set_take(data, "by", qq_id_text(by));
    return notice_new_take(reader->chat, has_joined ? "joined" : "left", user, event, data);
}

static ndfc_value *read_request(reader *reader, const ndfc_value *event)
{
    int64_t user = qq_get_number(event, "user_id");
    ndfc_value *data = data_with_name(reader, user, false);
    ndfc_set_take(data, "text", ndfc_text(ndfc_get_text(event, "comment")));
    return notice_new_take(reader->chat, "request", user, event, data);
}

/* In private, `user_id` may be the other person whoever poked, and `sender_id` tells. */
static ndfc_value *read_poke(qq_chat chat, const ndfc_value *event)
{
    int64_t sender = qq_get_number(event, ndfc_has(event, "sender_id") ? "sender_id" : "user_id");
    int64_t target = qq_get_number(event, "target_id");
    if (sender == chat.account)
        return NULL;
    return notice_new_take(
        chat, "poke", sender, event,
        NDFC_MAP({"target_id", qq_id_text(target)}, {"to_bot", ndfc_bool(target == chat.account)}));
}

static ndfc_value *reaction_new(qq_chat chat, const ndfc_value *event, int64_t sender, int64_t face)
{
    bool is_removed = ndfc_is(event, "sub_type", "remove") ||
                      (ndfc_has(event, "is_add") && !ndfc_get_bool(event, "is_add"));
    if (is_removed || sender == chat.account)
        return NULL;
    return notice_new_take(chat, "reaction", sender, event,
                           NDFC_MAP({"message_id", qq_id_text(qq_get_number(event, "message_id"))},
                                    {"emoji", face_of_reaction(face)}));
}

static ndfc_value *read_any(reader *reader, const ndfc_value *event)
{
    if (ndfc_is(event, "post_type", "request"))
        return read_request(reader, event);
    if (ndfc_is(event, "notice_type", "group_increase"))
        return read_membership(reader, event, true);
    if (ndfc_is(event, "notice_type", "group_decrease"))
        return read_membership(reader, event, false);
    if (ndfc_is(event, "notice_type", "notify") && ndfc_is(event, "sub_type", "poke"))
        return read_poke(reader->chat, event);
    if (ndfc_is(event, "notice_type", "group_msg_emoji_like")) /* NapCat's */
        return reaction_new(reader->chat, event, qq_get_number(event, "user_id"),
                            qq_get_number(ndfc_at(ndfc_get(event, "likes"), 0), "emoji_id"));
    if (ndfc_is(event, "notice_type", "reaction")) /* Lagrange's */
        return reaction_new(reader->chat, event, qq_get_number(event, "operator_id"),
                            qq_get_number(event, "code"));
    return NULL;
}

ndfc_value *notice_read(reader *reader, const ndfc_value *event, const char *id)
{
    ndfc_value *notice = read_any(reader, event);
    if (notice)
        ndfc_set_take(notice, "id", ndfc_text(id));
    return notice;
}
