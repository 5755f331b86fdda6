#include "plugins/onebot/incoming.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/onebot/chat.h"
#include "plugins/onebot/segments.h"

typedef struct reading {
    int64_t account;
    const char *bot_name;
    ndfc_value *message;
    ndfc_value *image_urls;
    ndfc_buffer text;
    bool after_mention;
} reading;

static ndfc_value *id_text(int64_t id)
{
    return ndfc_textf("%" PRId64, id);
}

/* Another person is shown by number, since a nickname might contain the bot's name. */
static void read_mention(reading *self, const ndfc_value *data)
{
    int64_t who = qq_number(ndfc_get(data, "qq"));
    if (who == self->account) {
        ndfc_set_take(self->message, "mentions_bot", ndfc_bool(true));
        ndfc_buffer_printf(&self->text, "@%s", self->bot_name);
    } else if (ndfc_is(data, "qq", "all")) {
        ndfc_buffer_add_text(&self->text, "@all");
    } else {
        ndfc_buffer_printf(&self->text, "@%" PRId64, who);
    }
    self->after_mention = true;
}

static void read_image(reading *self, const ndfc_value *data)
{
    /* Lagrange has put the address in `file`. */
    const ndfc_value *url = ndfc_get(data, *ndfc_get_text(data, "url") ? "url" : "file");
    if (!strstr(ndfc_as_text(url), "://")) {
        ndfc_buffer_add_text(&self->text, "[image]");
        return;
    }
    if (!self->image_urls)
        self->image_urls = ndfc_list();
    ndfc_push(self->image_urls, url);
}

static void read_segment(reading *self, const ndfc_value *segment)
{
    const char *type = ndfc_get_text(segment, "type");
    const ndfc_value *data = ndfc_get(segment, "data");
    const char *text = ndfc_get_text(data, "text");
    if (self->after_mention && *text != ' ')
        ndfc_buffer_add_text(&self->text, " ");
    self->after_mention = false;

    if (strcmp(type, "text") == 0)
        ndfc_buffer_add_text(&self->text, text);
    else if (strcmp(type, "at") == 0)
        read_mention(self, data);
    else if (strcmp(type, "image") == 0)
        read_image(self, data);
    else if (strcmp(type, "reply") == 0)
        ndfc_set_take(self->message, "reply_to", id_text(qq_number(ndfc_get(data, "id"))));
    else if (strcmp(type, "share") == 0)
        ndfc_buffer_printf(&self->text, "[link: %s %s]", ndfc_get_text(data, "title"),
                           ndfc_get_text(data, "url"));
    else if (*type)
        ndfc_buffer_printf(&self->text, "[%s]", strcmp(type, "record") == 0 ? "voice" : type);
}

static void read_content(reading *self, const ndfc_value *content)
{
    ndfc_value *segments = segments_of(content);
    for (size_t i = 0; i < ndfc_count(segments); i++)
        read_segment(self, ndfc_at(segments, i));
    ndfc_free(segments);
    char *text = ndfc_buffer_finish(&self->text);
    ndfc_set_take(self->message, "text", ndfc_text_take(ndfc_text_trim(text)));
    free(text);
}

static const ndfc_value *sender_name(const ndfc_value *event)
{
    const ndfc_value *sender = ndfc_get(event, "sender");
    const ndfc_value *names[] = {ndfc_get(ndfc_get(event, "anonymous"), "name"),
                                 ndfc_get(sender, "card"), ndfc_get(sender, "nickname")};
    for (size_t i = 0; i < NDFC_COUNT(names); i++)
        if (*ndfc_as_text(names[i]))
            return names[i];
    return NULL;
}

static ndfc_value *image_at(const ndfc_value *url)
{
    return NDFC_MAP({"url", ndfc_share(url)});
}

static incoming read_message(const ndfc_value *event, int64_t account, const char *bot_name)
{
    int64_t sender = qq_number(ndfc_get(event, "user_id"));
    bool from_bot = sender == account || ndfc_is(event, "post_type", "message_sent");
    qq_chat chat = {account, ndfc_is(event, "message_type", "group"), sender};
    if (chat.is_group)
        chat.peer = qq_number(ndfc_get(event, "group_id"));
    else if (sender == account)
        chat.peer = qq_number(ndfc_get(event, "target_id"));
    /* A system notice in a group has the shape of a message, but no one to answer. */
    bool is_chat = chat.is_group ? !ndfc_is(event, "sub_type", "notice")
                                 : ndfc_is(event, "message_type", "private");
    if (!is_chat || !chat.peer || !ndfc_get(event, "message_id"))
        return (incoming){0};

    ndfc_value *message = NDFC_MAP({"id", id_text(qq_number(ndfc_get(event, "message_id")))},
                                   {"sender_id", id_text(from_bot ? account : sender)});
    const ndfc_value *name = sender_name(event);
    if (name)
        ndfc_set(message, "sender_name", name);
    if (ndfc_get_float(event, "time") > 0)
        ndfc_set(message, "time", ndfc_get(event, "time"));
    if (from_bot)
        ndfc_set_take(message, "from_bot", ndfc_bool(true));

    reading content = {.account = account, .bot_name = bot_name, .message = message};
    read_content(&content, ndfc_get(event, "message"));
    if (content.image_urls)
        ndfc_set_take(message, "images", ndfc_transform(content.image_urls, image_at));
    ndfc_value *params = NDFC_MAP({"stream_id", qq_chat_stream(chat)},
                                  {"chat_type", ndfc_share(ndfc_get(event, "message_type"))},
                                  {"message", message}, {"reuses_ids", ndfc_bool(true)});
    return (incoming){"post", params, content.image_urls};
}

static incoming read_notice(const ndfc_value *event, int64_t account)
{
    qq_chat chat = {.account = account, .is_group = ndfc_is(event, "notice_type", "group_recall")};
    if (!chat.is_group && !ndfc_is(event, "notice_type", "friend_recall"))
        return (incoming){0};
    chat.peer = qq_number(ndfc_get(event, chat.is_group ? "group_id" : "user_id"));
    ndfc_value *id = id_text(qq_number(ndfc_get(event, "message_id")));
    return (incoming){"recall", NDFC_MAP({"stream_id", qq_chat_stream(chat)}, {"message_id", id})};
}

incoming incoming_read(const ndfc_value *event, int64_t account, const char *bot_name)
{
    if (ndfc_is(event, "post_type", "message") || ndfc_is(event, "post_type", "message_sent"))
        return read_message(event, account, bot_name);
    if (ndfc_is(event, "post_type", "notice"))
        return read_notice(event, account);
    return (incoming){0};
}
