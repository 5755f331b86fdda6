/* Who is an admin of which group. A message does not say, so each group's list is fetched and kept
 * for a while. Telegram reports changes only to a bot that is an admin itself. */
#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

#include "plugins/kit/clock.h"
#include "plugins/telegram/people.h"
#include "plugins/telegram/telegram.h"

enum {
    KEEP_MS = 5 * 60 * 1000,
    RETRY_MS = 30 * 1000,
    FORGET_MS = 60 * 60 * 1000,
    PATIENCE_MS = 2000, /* of a message; the lookup itself goes on */
};

typedef struct asker {
    int64_t user;
    roles_told *told;
    void *context;
    struct asker *prev, *next;
} asker;

typedef struct roster {
    telegram *bot;
    int64_t chat;
    ndfc_value *roles; /* under users' ids; NULL if they are not known */
    int64_t expires_at;
    bool is_loading;
    bool has_failed;
    ndfc_timer *patience; /* while messages wait for the lookup */
    asker *askers;
    struct roster *prev, *next;
} roster;

static void roster_free(telegram *bot, roster *roster)
{
    asker *asker, *next;
    DL_FOREACH_SAFE (roster->askers, asker, next)
        free(asker);
    DL_DELETE(bot->rosters, roster);
    ndfc_timer_cancel(roster->patience);
    ndfc_free(roster->roles);
    free(roster);
}

static roster *roster_of(telegram *bot, int64_t chat)
{
    roster *roster, *next;
    DL_FOREACH_SAFE (bot->rosters, roster, next) {
        if (roster->chat == chat)
            return roster;
        if (!roster->is_loading && kit_now(bot->plugin) > roster->expires_at + FORGET_MS)
            roster_free(bot, roster);
    }
    return NULL;
}

static const char *role_of(const roster *roster, int64_t user)
{
    char *id = ndfc_format("%" PRId64, user);
    const char *role = ndfc_get_text(roster->roles, id);
    free(id);
    if (!roster->roles)
        return NULL;
    return role[0] ? role : "member";
}

static void note_member(roster *roster, const ndfc_value *member)
{
    ndfc_value *id = people_id(ndfc_get(member, "user"));
    ndfc_set_take(roster->roles, ndfc_as_text(id), ndfc_text(people_role(member)));
    if (ndfc_is(roster->roles, ndfc_as_text(id), "member"))
        ndfc_unset(roster->roles, ndfc_as_text(id));
    people_remember(&roster->bot->account, ndfc_get(member, "user"));
    ndfc_free(id);
}

static void tell_askers(void *context)
{
    roster *roster = context;
    roster->patience = NULL;
    while (roster->askers) {
        asker *asker = roster->askers;
        DL_DELETE(roster->askers, asker);
        asker->told(asker->context, role_of(roster, asker->user));
        free(asker);
    }
}

static void on_admins(void *context, const api_answer *answer)
{
    roster *roster = context;
    bool has_failed = ndfc_type_of(answer->result) != NDFC_TYPE_LIST;
    if (has_failed && !roster->has_failed && !answer->has_moved)
        ndfc_log("messages of chat %" PRId64 " go without their sender's role: %s", roster->chat,
                 answer->result ? "Telegram gave no list of admins" : answer->problem.text);
    roster->is_loading = false;
    roster->has_failed = has_failed;
    roster->expires_at = kit_now(roster->bot->plugin) + (has_failed ? RETRY_MS : KEEP_MS);
    roster->roles = has_failed ? NULL : ndfc_map();
    for (size_t i = 0; !has_failed && i < ndfc_count(answer->result); i++)
        note_member(roster, ndfc_at(answer->result, i));
    ndfc_timer_cancel(roster->patience);
    tell_askers(roster);
}

/* An old list is not used meanwhile, since it may name someone who is an admin no more. */
static void load(roster *roster)
{
    ndfc_replace_take(&roster->roles, NULL);
    roster->is_loading = true;
    if (!roster->has_failed)
        roster->patience = ndfc_after(roster->bot->plugin, PATIENCE_MS, tell_askers, roster);
    api_call_take(roster->bot, (api_call){
                                   .method = "getChatAdministrators",
                                   .arguments = NDFC_MAP({"chat_id", ndfc_int(roster->chat)}),
                                   .repeatable = true,
                                   .answered = on_admins,
                                   .context = roster,
                               });
}

void roles_ask(telegram *bot, int64_t chat, int64_t user, roles_told *told, void *context)
{
    roster *roster = roster_of(bot, chat);
    if (!roster) {
        roster = ndfc_alloc(sizeof *roster);
        *roster = (struct roster){.bot = bot, .chat = chat};
        DL_APPEND(bot->rosters, roster);
    }
    if (!roster->is_loading && kit_now(bot->plugin) >= roster->expires_at)
        load(roster);
    if (!roster->patience) {
        told(context, role_of(roster, user));
        return;
    }
    asker *asker = ndfc_alloc(sizeof *asker);
    *asker = (struct asker){user, told, context};
    DL_APPEND(roster->askers, asker);
}

void roles_note_change(telegram *bot, const ndfc_value *change)
{
    roster *roster = roster_of(bot, ndfc_get_int(ndfc_get(change, "chat"), "id"));
    if (roster && roster->roles)
        note_member(roster, ndfc_get(change, "new_chat_member"));
}

void roles_free_all(telegram *bot)
{
    while (bot->rosters)
        roster_free(bot, bot->rosters);
}
