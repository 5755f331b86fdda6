#include "plugins/telegram/notice.h"

#include <inttypes.h>
#include <stdlib.h>

#include "plugins/telegram/people.h"
#include "proto/items.h"

enum {
    ECHO_SECONDS = 60,
    MAX_SEEN = 1000,
};

/* One update, and the notices made of it so far. */
typedef struct reading {
    const account *account;
    int64_t update_id;
    const ndfc_value *event;
    ndfc_value *notices;
} reading;

static void add_take(reading *reading, const char *kind, const ndfc_value *person, ndfc_value *data)
{
    ndfc_set_take(data, "name", people_name(person));
    if (!ndfc_has(data, "event"))
        ndfc_set(data, "event", reading->event);

    ndfc_value *notice = chat_params(chat_of(reading->account, reading->event));
    ndfc_set_take(notice, "kind", ndfc_text(kind));
    ndfc_set_take(notice, "sender_id", people_id(person));
    ndfc_set_take(notice, "data", data);
    ndfc_set_take(notice, "id",
                  ndfc_textf("%" PRId64 ".%zu", reading->update_id, ndfc_count(reading->notices)));
    ndfc_push_take(reading->notices, notice);
}

static void add_join_or_leave(reading *reading, const char *kind, const ndfc_value *person)
{
    if (!person || people_is_me(reading->account, person))
        return;

    /* A message may name 200 newcomers, and each notice holds only its own. */
    ndfc_value *event = ndfc_copy(reading->event);
    if (ndfc_has(event, "new_chat_members"))
        ndfc_set_take(event, "new_chat_members", NDFC_LIST(ndfc_share(person)));
    ndfc_value *data = NDFC_MAP({"event", event});

    const ndfc_value *actor = people_sender(reading->event);
    if (ndfc_get_int(actor, "id") != ndfc_get_int(person, "id"))
        ndfc_set_take(data, "by", people_id(actor));
    add_take(reading, kind, person, data);
}

static void read_service_message(reading *reading)
{
    const ndfc_value *newcomers = ndfc_get(reading->event, "new_chat_members");
    for (size_t i = 0; i < ndfc_count(newcomers); i++)
        add_join_or_leave(reading, "joined", ndfc_at(newcomers, i));
    add_join_or_leave(reading, "left", ndfc_get(reading->event, "left_chat_member"));
}

static bool is_present(const ndfc_value *member)
{
    if (ndfc_has(member, "is_member"))
        return ndfc_get_bool(member, "is_member");
    return !ndfc_is(member, "status", "left") && !ndfc_is(member, "status", "kicked");
}

static void read_member(reading *reading)
{
    const ndfc_value *member = ndfc_get(reading->event, "new_chat_member");
    if (is_present(member) != is_present(ndfc_get(reading->event, "old_chat_member")))
        add_join_or_leave(reading, is_present(member) ? "joined" : "left",
                          ndfc_get(member, "user"));
}

static bool is_silenced(const ndfc_value *member)
{
    return ndfc_is(member, "status", "restricted") && !ndfc_get_bool(member, "can_send_messages");
}

static void read_own_rights(reading *reading, int64_t now)
{
    const ndfc_value *member = ndfc_get(reading->event, "new_chat_member");
    const ndfc_value *actor = ndfc_get(reading->event, "from");
    int64_t until = ndfc_get_int(member, "until_date");
    if (is_silenced(member) && until == 0)
        add_take(reading, "muted", actor, ndfc_map());
    else if (is_silenced(member) && until > now)
        add_take(reading, "muted", actor, NDFC_MAP({"seconds", ndfc_int(until - now)}));
    else if (is_silenced(ndfc_get(reading->event, "old_chat_member")))
        add_take(reading, "unmuted", actor, ndfc_map());
}

/* Only a reaction that is added is a notice. A custom or a paid one has no emoji. */
static void read_reaction(reading *reading)
{
    const ndfc_value *event = reading->event;
    const ndfc_value *reactions = ndfc_get(event, "new_reaction");
    const ndfc_value *person = ndfc_get(event, ndfc_get(event, "user") ? "user" : "actor_chat");
    for (size_t i = 0; i < ndfc_count(reactions); i++) {
        const ndfc_value *reaction = ndfc_at(reactions, i);
        if (items_hold(ndfc_get(event, "old_reaction"), reaction))
            continue;
        ndfc_value *data =
            NDFC_MAP({"message_id", chat_host_id(chat_of(reading->account, event), event)});
        if (ndfc_get(reaction, "emoji"))
            ndfc_set(data, "emoji", ndfc_get(reaction, "emoji"));
        add_take(reading, "reaction", person, data);
    }
}

static void read_request(reading *reading)
{
    add_take(reading, "request", ndfc_get(reading->event, "from"),
             NDFC_MAP({"text", ndfc_text(ndfc_get_text(reading->event, "bio"))}));
}

/* If the update has a field of this name, that becomes the event to read. */
static bool has_event(reading *reading, const ndfc_value *update, const char *name)
{
    reading->event = ndfc_get(update, name);
    return reading->event != NULL;
}

ndfc_value *notice_list(const account *account, const ndfc_value *update, int64_t now)
{
    reading reading = {account, ndfc_get_int(update, "update_id"), .notices = ndfc_list()};
    if (has_event(&reading, update, "message"))
        read_service_message(&reading);
    else if (has_event(&reading, update, "chat_member"))
        read_member(&reading);
    else if (has_event(&reading, update, "my_chat_member"))
        read_own_rights(&reading, now);
    else if (has_event(&reading, update, "message_reaction"))
        read_reaction(&reading);
    else if (has_event(&reading, update, "chat_join_request"))
        read_request(&reading);
    return reading.notices;
}

bool notice_is_news(ndfc_value *seen, const ndfc_value *notice)
{
    const char *kind = ndfc_get_text(notice, "kind");
    if (!ndfc_is(notice, "kind", "joined") && !ndfc_is(notice, "kind", "left"))
        return true;

    const ndfc_value *event = ndfc_get(ndfc_get(notice, "data"), "event");
    char *member = ndfc_format("%" PRId64 " %s", ndfc_get_int(ndfc_get(event, "chat"), "id"),
                               ndfc_get_text(notice, "sender_id"));
    bool is_news = !ndfc_is(ndfc_get(seen, member), "kind", kind);
    ndfc_unset(seen, member);
    ndfc_set_take(
        seen, member,
        NDFC_MAP({"kind", ndfc_text(kind)}, {"date", ndfc_share(ndfc_get(event, "date"))}));
    free(member);
    return is_news;
}

void notice_forget(ndfc_value *seen, int64_t date)
{
    while (ndfc_count(seen) > MAX_SEEN ||
           (ndfc_count(seen) > 0 &&
            ndfc_get_float(ndfc_at(seen, 0), "date") + ECHO_SECONDS < (double)date))
        ndfc_unset(seen, ndfc_key_at(seen, 0));
}
