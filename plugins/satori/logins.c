#include "plugins/satori/logins.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "plugins/satori/ids.h"
#include "proto/prefix.h"

enum {
    STATUS_ONLINE = 1,
    MAX_PRIVATE_CHATS = 100, /* what `report` takes */
    MAX_NAMES_BYTES = 300,
};

/* Servers from before version 1.2 of the protocol give `self_id`. */
static ndfc_value *account_in(const ndfc_value *login)
{
    ndfc_value *id = ids_of(ndfc_get(login, "user"));
    ndfc_value *account =
        ids_account(ndfc_get_text(login, "platform"),
                    ndfc_size(id) ? ndfc_as_text(id) : ndfc_get_text(login, "self_id"));
    ndfc_free(id);
    return account;
}

ndfc_value *logins_account_of(const ndfc_value *event)
{
    ndfc_value *account = account_in(ndfc_get(event, "login"));
    return account ? account
                   : ids_account(ndfc_get_text(event, "platform"), ndfc_get_text(event, "self_id"));
}

const ndfc_value *logins_find(const ndfc_value *logins, const char *platform, const char *id)
{
    for (size_t i = 0; i < ndfc_count(logins); i++) {
        const ndfc_value *login = ndfc_at(logins, i);
        if (ndfc_is(login, "platform", platform) &&
            (id ? ndfc_is(login, "id", id) : ndfc_get_bool(login, "is_online")))
            return login;
    }
    return NULL;
}

static const ndfc_value *find_account(const ndfc_value *logins, const ndfc_value *account)
{
    return logins_find(logins, ndfc_get_text(account, "platform"), ndfc_get_text(account, "id"));
}

/* A login that is not online may come with nothing but its number. */
static const ndfc_value *find_number(const ndfc_value *logins, const ndfc_value *sn)
{
    for (size_t i = 0; sn && i < ndfc_count(logins); i++)
        if (ndfc_equal(ndfc_get(ndfc_at(logins, i), "sn"), sn))
            return ndfc_at(logins, i);
    return NULL;
}

static ndfc_value *entry_new(const ndfc_value *account, const ndfc_value *login, bool is_online,
                             const ndfc_value *before)
{
    ndfc_value *entry = ndfc_copy(account);
    ndfc_set(entry, "sn", ndfc_get(login, "sn"));
    ndfc_set_take(entry, "is_online", ndfc_bool(is_online));
    ndfc_set_take(entry, "was_online", ndfc_bool(is_online || ndfc_get_bool(before, "was_online")));
    return entry;
}

static bool says_online(const ndfc_value *login)
{
    return !ndfc_get(login, "status") || ndfc_get_int(login, "status") == STATUS_ONLINE;
}

void logins_reset(ndfc_value **logins, const ndfc_value *given)
{
    ndfc_value *list = ndfc_list();
    for (size_t i = 0; i < ndfc_count(given) && i < LOGINS_MAX; i++) {
        const ndfc_value *login = ndfc_at(given, i);
        ndfc_value *account = account_in(login);
        if (account && !find_account(list, account))
            ndfc_push_take(list, entry_new(account, login, says_online(login),
                                           find_account(*logins, account)));
        ndfc_free(account);
    }
    ndfc_replace_take(logins, list);
}

/* Either `old` or `entry` may be NULL. */
static void swap_take(ndfc_value **logins, const ndfc_value *old, ndfc_value *entry)
{
    ndfc_value *list = ndfc_list();
    for (size_t i = 0; i < ndfc_count(*logins); i++) {
        const ndfc_value *kept = ndfc_at(*logins, i) == old ? entry : ndfc_at(*logins, i);
        if (kept)
            ndfc_push(list, kept);
    }
    if (!old && entry && ndfc_count(list) < LOGINS_MAX)
        ndfc_push(list, entry);
    ndfc_free(entry);
    ndfc_replace_take(logins, list);
}

bool logins_follow(ndfc_value **logins, const ndfc_value *event)
{
    const ndfc_value *login = ndfc_get(event, "login");
    bool is_about_login = has_prefix(ndfc_get_text(event, "type"), "login-");
    ndfc_value *account = logins_account_of(event);
    const ndfc_value *old =
        account ? find_account(*logins, account) : find_number(*logins, ndfc_get(login, "sn"));
    bool changes = is_about_login ? account || old : account && !ndfc_get_bool(old, "is_online");
    if (changes && ndfc_is(event, "type", "login-removed"))
        swap_take(logins, old, NULL);
    else if (changes)
        swap_take(
            logins, old,
            entry_new(old ? old : account, login, !is_about_login || says_online(login), old));
    ndfc_free(account);
    return changes;
}

static void add_name(ndfc_buffer *names, const ndfc_value *login)
{
    ndfc_value *name = ids_person(ndfc_get_text(login, "platform"), ndfc_get_text(login, "id"));
    if (names->size < MAX_NAMES_BYTES) {
        ndfc_buffer_join(names, ", ", ndfc_as_text(name));
        ndfc_buffer_add_text(names, names->size < MAX_NAMES_BYTES ? "" : ", …");
    }
    ndfc_free(name);
}

/* The host takes the private chat that was used last, or else the first pattern. That one must suit
 * a person of any platform. */
ndfc_value *logins_report(const ndfc_value *logins)
{
    ndfc_buffer online = {0};
    ndfc_buffer lost = {0};
    ndfc_value *chats = NDFC_LIST(ndfc_text(IDS_ANY_ACCOUNT "{id}"));
    for (size_t i = 0; i < ndfc_count(logins); i++) {
        const ndfc_value *login = ndfc_at(logins, i);
        bool is_online = ndfc_get_bool(login, "is_online");
        if (is_online && ndfc_count(chats) < MAX_PRIVATE_CHATS)
            ndfc_push_take(chats, ids_private(login, NULL));
        if (ndfc_get_bool(login, "was_online"))
            add_name(is_online ? &online : &lost, login);
    }
    ndfc_value *detail = NULL;
    if (lost.size)
        detail = ndfc_textf("the Satori server has lost %s", lost.data);
    else if (online.size)
        detail = ndfc_textf("connected as %s", online.data);
    else
        detail = ndfc_text("the Satori server has no account online");
    ndfc_value *report =
        NDFC_MAP({"health", ndfc_text(online.size && !lost.size ? "ok" : "down")},
                 {"detail", detail}, {"private_chats", online.size ? ndfc_share(chats) : NULL});
    ndfc_free(chats);
    free(online.data);
    free(lost.data);
    return report;
}
