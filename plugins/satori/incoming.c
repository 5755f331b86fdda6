#include "plugins/satori/incoming.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "plugins/satori/chats.h"
#include "plugins/satori/content.h"
#include "plugins/satori/elements.h"
#include "plugins/satori/ids.h"
#include "plugins/satori/logins.h"

/* One event, with the parts that most types need. An id that is missing is empty. */
typedef struct reading {
    const incoming_setting *setting;
    const ndfc_value *event;
    ndfc_value *account;
    ndfc_value *user_id;
    ndfc_value *message_id;
    ndfc_value *params; /* at first {stream_id, chat_type} */
    const char *problem;
} reading;

/* Servers from before version 1.2 of the protocol call it `id`. */
int64_t incoming_number(const ndfc_value *event)
{
    const ndfc_value *number = ndfc_get(event, ndfc_has(event, "sn") ? "sn" : "id");
    return ndfc_type_of(number) == NDFC_TYPE_INT ? ndfc_as_int(number) : -1;
}

static ndfc_value *event_id(const reading *self)
{
    return ids_event(incoming_number(self->event), ndfc_get_int(self->event, "timestamp"));
}

static ndfc_value *person_of(const reading *self, const ndfc_value *user_id)
{
    return ids_person(ndfc_get_text(self->account, "platform"), ndfc_as_text(user_id));
}

/* Two of the bot's accounts in one chat would otherwise answer each other for ever. */
static bool is_from_bot(const reading *self)
{
    return ndfc_equal(self->user_id, ndfc_get(self->account, "id")) ||
           logins_find(self->setting->logins, ndfc_get_text(self->account, "platform"),
                       ndfc_as_text(self->user_id));
}

static void set_name(const reading *self, ndfc_value *map, const char *key)
{
    content_set_name(map, key, chats_part(self->event, "member"), chats_part(self->event, "user"));
}

static const char *content_of(const reading *self)
{
    return ndfc_get_text(ndfc_get(self->event, "message"), "content");
}

static ndfc_value *fields_of(const reading *self, const char *content)
{
    const ndfc_value *user = ndfc_get(ndfc_get(self->event, "login"), "user");
    content_setting setting = {self->account, ndfc_get_text(self->setting->bot, "name"),
                               &self->setting->resources, ndfc_get_text(user, "name")};
    return content_read(&setting, content);
}

/* Messages */

/* Only ids count: a role's name is whatever someone has called it. Older servers list bare ids. */
static bool has_role(const ndfc_value *roles, const char *id)
{
    for (size_t i = 0; i < ndfc_count(roles); i++) {
        const ndfc_value *role = ndfc_at(roles, i);
        if (strcasecmp(ndfc_as_text(ndfc_has(role, "id") ? ndfc_get(role, "id") : role), id) == 0)
            return true;
    }
    return false;
}

static const char *role_among(const ndfc_value *roles)
{
    if (has_role(roles, "owner") || has_role(roles, "creator"))
        return "owner";
    return has_role(roles, "admin") || has_role(roles, "administrator") ? "admin" : "member";
}

static bool post_content(reading *self, const char *content)
{
    if (!ndfc_size(self->user_id))
        self->problem = "it names no sender";
    else if (!*content) /* Koishi reports a service message, such as a pin, in this way. */
        self->problem = "it is empty";
    if (self->problem)
        return false;
    ndfc_value *message = fields_of(self, content);
    ndfc_set_take(message, "id",
                  ndfc_size(self->message_id) ? ndfc_share(self->message_id) : event_id(self));
    ndfc_set_take(message, "sender_id", person_of(self, self->user_id));
    set_name(self, message, "sender_name");
    const ndfc_value *roles = ndfc_get(chats_part(self->event, "member"), "roles");
    if (roles && ndfc_is(self->params, "chat_type", "group"))
        ndfc_set_take(message, "sender_role", ndfc_text(role_among(roles)));
    double time = ndfc_get_float(self->event, "timestamp") / 1000;
    if (time > 0)
        ndfc_set_take(message, "time", ndfc_float(time));
    if (is_from_bot(self))
        ndfc_set_take(message, "from_bot", ndfc_bool(true));

    ndfc_value *extra = chats_route_of(self->event);
    chats_learn(self->setting->chats, ndfc_get_text(self->params, "stream_id"), extra);
    ndfc_set_all(extra, ndfc_get(message, "extra"));
    ndfc_set_take(message, "extra", extra);
    ndfc_set_take(self->params, "message", message);
    ndfc_set_take(self->params, "reuses_ids", ndfc_bool(true));
    /* The echo of a reply has the id of the stored reply, but a time of its own. */
    ndfc_set_take(self->params, "exact_time", ndfc_bool(!is_from_bot(self)));
    return true;
}

static bool read_message(reading *self)
{
    return post_content(self, content_of(self));
}

static void add_words(ndfc_buffer *line, const ndfc_value *values)
{
    for (size_t i = 0; i < ndfc_count(values); i++) {
        const ndfc_value *value = ndfc_at(values, i);
        char *word = ndfc_type_of(value) == NDFC_TYPE_TEXT
                         ? ndfc_strdup(ndfc_as_text(value))
                         : ndfc_json_write(value, NDFC_JSON_COMPACT);
        ndfc_buffer_add_text(line, " ");
        elements_add_text(line, word, strlen(word));
        free(word);
    }
}

/* A slash command becomes the line that one would type for it. It comes without its slash. */
static bool read_command(reading *self)
{
    const ndfc_value *argv = ndfc_get(self->event, "argv");
    const char *prefix = ndfc_get_text(self->setting->bot, "command_prefix");
    const char *name = ndfc_get_text(argv, "name");
    ndfc_buffer line = {0};
    elements_add_text(&line, prefix, strlen(prefix));
    if (*name) {
        elements_add_text(&line, name, strlen(name));
        add_words(&line, ndfc_get(argv, "arguments"));
        add_words(&line, ndfc_get(argv, "options"));
    } else {
        ndfc_buffer_add_text(&line, content_of(self) + (*content_of(self) == '/'));
    }
    char *content = ndfc_buffer_finish(&line);
    bool is_read = post_content(self, content);
    free(content);
    return is_read;
}

static bool read_deletion(reading *self)
{
    ndfc_unset(self->params, "chat_type");
    ndfc_set(self->params, "message_id", self->message_id);
    return ndfc_size(self->message_id) > 0;
}

/* An update with no content is about something else, such as a link's preview. */
static bool read_edit(reading *self)
{
    ndfc_value *fields = fields_of(self, content_of(self));
    ndfc_set(self->params, "text", ndfc_get(fields, "text"));
    ndfc_free(fields);
    return *content_of(self) && read_deletion(self);
}

/* Notices */

static bool notify_take(reading *self, const char *kind, ndfc_value *data)
{
    ndfc_value *event = ndfc_copy(self->event);
    /* On Telegram, Koishi's address for the login's avatar holds the bot's token. */
    ndfc_unset(event, "login");
    if (!chats_can_keep(event))
        ndfc_unset(event, "_data");
    if (chats_can_keep(event))
        ndfc_set(data, "event", event);
    ndfc_free(event);
    set_name(self, data, "name");
    if (ndfc_size(self->user_id))
        ndfc_set_take(self->params, "sender_id", person_of(self, self->user_id));
    ndfc_set_take(self->params, "kind", ndfc_text(kind));
    ndfc_set_take(self->params, "data", data);
    ndfc_set_take(self->params, "id", event_id(self));
    return true;
}

static ndfc_value *data_with_operator(const reading *self)
{
    ndfc_value *data = ndfc_map();
    ndfc_value *by = ids_of(ndfc_get(self->event, "operator"));
    if (ndfc_size(by) && !ndfc_equal(by, self->user_id))
        ndfc_set_take(data, "by", person_of(self, by));
    ndfc_free(by);
    return data;
}

static bool read_arrival(reading *self)
{
    return !is_from_bot(self) && notify_take(self, "joined", data_with_operator(self));
}

static bool read_departure(reading *self)
{
    return notify_take(self, "left", data_with_operator(self));
}

/* Older servers give the emoji as the message's content. */
static bool read_reaction(reading *self)
{
    if (is_from_bot(self))
        return false;
    const ndfc_value *emoji = ndfc_get(self->event, "emoji");
    ndfc_value *fields = fields_of(self, content_of(self));
    ndfc_value *data =
        NDFC_MAP({"message_id", ndfc_share(self->message_id)},
                 {"emoji", emoji ? ids_of(emoji) : ndfc_share(ndfc_get(fields, "text"))});
    content_set_name(data, "emoji", NULL, emoji);
    ndfc_free(fields);
    return notify_take(self, "reaction", data);
}

static bool read_request(reading *self)
{
    ndfc_value *fields = fields_of(self, content_of(self));
    ndfc_value *data = NDFC_MAP({"message_id", ndfc_share(self->message_id)},
                                {"text", ndfc_share(ndfc_get(fields, "text"))});
    ndfc_free(fields);
    return notify_take(self, "request", data);
}

/* Koishi sends "message" and "guild-member-deleted", which the protocol does not list. */
static const struct kind {
    const char *type;
    const char *method;
    bool (*read)(reading *self); /* completes the params; false if the host need not know */
} kinds[] = {
    {"message-created", "post", read_message},
    {"message", "post", read_message},
    {"interaction/command", "post", read_command},
    {"message-updated", "edit", read_edit},
    {"message-deleted", "recall", read_deletion},
    {"guild-member-added", "notify", read_arrival},
    {"guild-member-removed", "notify", read_departure},
    {"guild-member-deleted", "notify", read_departure},
    {"reaction-added", "notify", read_reaction},
    {"friend-request", "notify", read_request},
    {"guild-request", "notify", read_request},
    {"guild-member-request", "notify", read_request},
};

static incoming read_as(const struct kind *kind, reading *self)
{
    if (!self->account)
        return (incoming){.problem = "it names no account"};
    self->params = chats_find(*self->setting->chats, self->account, self->event);
    if (!self->params)
        return (incoming){.problem = "it does not say which chat it is from"};
    if (kind->read(self))
        return (incoming){kind->method, ndfc_share(self->params)};
    return (incoming){.problem = self->problem};
}

incoming incoming_read(const incoming_setting *setting, const ndfc_value *event)
{
    const struct kind *kind = kinds;
    while (!ndfc_is(event, "type", kind->type))
        if (++kind == kinds + NDFC_COUNT(kinds))
            return (incoming){0};

    reading self = {setting, event, logins_account_of(event), ids_of(chats_part(event, "user")),
                    ids_of(ndfc_get(event, "message"))};
    incoming result = read_as(kind, &self);
    ndfc_free(self.account);
    ndfc_free(self.user_id);
    ndfc_free(self.message_id);
    ndfc_free(self.params);
    return result;
}
