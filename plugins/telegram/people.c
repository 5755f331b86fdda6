#include "plugins/telegram/people.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <ndfc/text.h>

#include "plugins/kit/incoming.h"
#include "plugins/telegram/words.h"

enum {
    MAX_PEOPLE = 2000,
};

/* Beside sender_chat, as for an anonymous admin, `from` is a dummy that all such senders share. */
const ndfc_value *people_sender(const ndfc_value *message)
{
    if (ndfc_get(message, "sender_chat"))
        return ndfc_get(message, "sender_chat");
    return ndfc_get(message, ndfc_get(message, "from") ? "from" : "chat");
}

ndfc_value *people_id(const ndfc_value *person)
{
    return ndfc_textf("%" PRId64, ndfc_get_int(person, "id"));
}

ndfc_value *people_name(const ndfc_value *person)
{
    ndfc_buffer name = {0};
    ndfc_buffer_join(&name, " ", ndfc_get_text(person, "title"));
    ndfc_buffer_join(&name, " ", ndfc_get_text(person, "first_name"));
    ndfc_buffer_join(&name, " ", ndfc_get_text(person, "last_name"));
    ndfc_value *shown = name.size ? kit_incoming_name(name.data) : people_id(person);
    free(name.data);
    return shown;
}

bool people_is_me(const account *account, const ndfc_value *person)
{
    return person && ndfc_get_int(person, "id") == ndfc_get_int(account->me, "id");
}

const ndfc_value *people_author(const ndfc_value *origin)
{
    if (ndfc_get(origin, "sender_user"))
        return ndfc_get(origin, "sender_user");
    return ndfc_get(origin, ndfc_get(origin, "sender_chat") ? "sender_chat" : "chat");
}

ndfc_value *people_author_name(const ndfc_value *origin)
{
    const ndfc_value *author = people_author(origin);
    return author ? people_name(author)
                  : kit_incoming_name(ndfc_get_text(origin, "sender_user_name"));
}

const char *people_role(const ndfc_value *member)
{
    if (ndfc_is(member, "status", "creator"))
        return "owner";
    return ndfc_is(member, "status", "administrator") ? "admin" : "member";
}

void people_remember(account *account, const ndfc_value *person)
{
    if (!ndfc_get_text(person, "username")[0])
        return;

    char *username = ndfc_text_fold(ndfc_get_text(person, "username"));
    ndfc_unset(account->people, username);
    if (ndfc_count(account->people) == MAX_PEOPLE)
        ndfc_unset(account->people, ndfc_key_at(account->people, 0));
    ndfc_set(account->people, username, person);
    free(username);
}

void people_forget(account *account, const char *id)
{
    for (size_t i = ndfc_count(account->people); i-- > 0;)
        if (ndfc_get_int(ndfc_at(account->people, i), "id") == chat_number(id))
            ndfc_unset(account->people, ndfc_key_at(account->people, i));
}

/* Mentions */

static const ndfc_value *with_username(const account *account, const char *written)
{
    const char *sign = strchr(written, '@');
    if (!sign)
        return NULL;
    if (strcasecmp(sign + 1, ndfc_get_text(account->me, "username")) == 0)
        return account->me;

    char *username = ndfc_text_fold(sign + 1);
    const ndfc_value *person = ndfc_get(account->people, username);
    free(username);
    return person;
}

/* Whom an entity names, or NULL. Of a link's person only the id is known. */
static ndfc_value *named_by(const account *account, const ndfc_value *entity, const char *written)
{
    int64_t linked = words_linked_user(entity);
    if (linked)
        return NDFC_MAP({"id", ndfc_int(linked)}, {"first_name", ndfc_text(written)});
    if (ndfc_is(entity, "type", "text_mention"))
        return ndfc_share(ndfc_get(entity, "user"));
    return ndfc_share(with_username(account, written));
}

static bool is_mention(const ndfc_value *entity)
{
    return ndfc_is(entity, "type", "mention") || ndfc_is(entity, "type", "text_mention") ||
           words_linked_user(entity);
}

static void add_mention(ndfc_value *mentions, const ndfc_value *person)
{
    ndfc_value *mention = NDFC_MAP({"id", people_id(person)}, {"name", people_name(person)});
    if (!ndfc_find(mentions, "id", ndfc_get_text(mention, "id")))
        ndfc_push(mentions, mention);
    ndfc_free(mention);
}

/* `extra.mentioned` has other people's mentions as they are written, so that a name which holds the
 * bot's is not taken for it. */
void people_add_mentions(const account *account, const ndfc_value *message,
                         const ndfc_value *entities, ndfc_value *post)
{
    ndfc_value *mentions = ndfc_list();
    ndfc_value *as_written = ndfc_list();
    bool mentions_me = false;
    for (size_t i = 0; i < ndfc_count(entities); i++) {
        const ndfc_value *entity = ndfc_at(entities, i);
        if (!is_mention(entity) && !ndfc_is(entity, "type", "bot_command"))
            continue;

        ndfc_value *written = words_under(message, entity);
        ndfc_value *person = named_by(account, entity, ndfc_as_text(written));
        if (people_is_me(account, person)) {
            mentions_me = true;
        } else if (is_mention(entity)) {
            ndfc_push(as_written, written);
            if (person)
                add_mention(mentions, person);
        } else if (strchr(ndfc_as_text(written), '@')) { /* It is a command for another bot. */
            ndfc_push_take(as_written, ndfc_text(strchr(ndfc_as_text(written), '@')));
        }
        ndfc_free(person);
        ndfc_free(written);
    }

    ndfc_set_take(post, "mentions_bot", ndfc_bool(mentions_me));
    if (ndfc_count(mentions) > 0)
        ndfc_set(post, "mentions", mentions);
    ndfc_free(mentions);
    const char *username = ndfc_get_text(people_sender(message), "username");
    ndfc_set_take(post, "extra",
                  NDFC_MAP({"username", ndfc_text(username)}, {"mentioned", as_written}));
}
