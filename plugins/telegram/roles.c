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
    MAX_WAIT_MS = 2000, /* how long a message waits; the lookup goes on after that */
};

typedef struct waiter {
    int64_t user;
    roles_told *told;
    void *context;
    struct waiter *prev, *next;
} waiter;

typedef struct admin_list {
    telegram *bot;
    int64_t chat;
    ndfc_value *roles; /* under users' ids; NULL if they are not known */
    int64_t expires_at;
    bool is_loading;
    bool has_failed;
    ndfc_timer *wait_timer; /* while messages wait for the lookup */
    waiter *waiters;
    struct admin_list *prev, *next;
} admin_list;

static void admin_list_free(telegram *bot, admin_list *admin_list)
{
    waiter *waiter, *next;
    DL_FOREACH_SAFE (admin_list->waiters, waiter, next)
        free(waiter);
    DL_DELETE(bot->admin_lists, admin_list);
    ndfc_timer_cancel(admin_list->wait_timer);
    ndfc_free(admin_list->roles);
    free(admin_list);
}

static admin_list *admin_list_of(telegram *bot, int64_t chat)
{
    admin_list *admin_list, *next;
    DL_FOREACH_SAFE (bot->admin_lists, admin_list, next) {
        if (admin_list->chat == chat)
            return admin_list;
        if (!admin_list->is_loading && kit_now(bot->plugin) > admin_list->expires_at + FORGET_MS)
            admin_list_free(bot, admin_list);
    }
    return NULL;
}

static const char *role_of(const admin_list *admin_list, int64_t user)
{
    char *id = ndfc_format("%" PRId64, user);
    const char *role = ndfc_get_text(admin_list->roles, id);
    free(id);
    if (!admin_list->roles)
        return NULL;
    return role[0] ? role : "member";
}

static void note_member(admin_list *admin_list, const ndfc_value *member)
{
    ndfc_value *id = people_id(ndfc_get(member, "user"));
    ndfc_set_take(admin_list->roles, ndfc_as_text(id), ndfc_text(people_role(member)));
    if (ndfc_is(admin_list->roles, ndfc_as_text(id), "member"))
        ndfc_unset(admin_list->roles, ndfc_as_text(id));
    people_remember(&admin_list->bot->account, ndfc_get(member, "user"));
    ndfc_free(id);
}

static void tell_waiters(void *context)
{
    admin_list *admin_list = context;
    admin_list->wait_timer = NULL;
    while (admin_list->waiters) {
        waiter *waiter = admin_list->waiters;
        DL_DELETE(admin_list->waiters, waiter);
        waiter->told(waiter->context, role_of(admin_list, waiter->user));
        free(waiter);
    }
}

static void on_admins(void *context, const api_answer *answer)
{
    admin_list *admin_list = context;
    bool has_failed = ndfc_type_of(answer->result) != NDFC_TYPE_LIST;
    if (has_failed && !admin_list->has_failed && !answer->has_moved)
        ndfc_log("messages of chat %" PRId64 " go without their sender's role: %s",
                 admin_list->chat,
                 answer->result ? "Telegram gave no list of admins" : answer->problem.text);
    admin_list->is_loading = false;
    admin_list->has_failed = has_failed;
    admin_list->expires_at = kit_now(admin_list->bot->plugin) + (has_failed ? RETRY_MS : KEEP_MS);
    admin_list->roles = has_failed ? NULL : ndfc_map();
    for (size_t i = 0; !has_failed && i < ndfc_count(answer->result); i++)
        note_member(admin_list, ndfc_at(answer->result, i));
    ndfc_timer_cancel(admin_list->wait_timer);
    tell_waiters(admin_list);
}

/* An old list is not used meanwhile, since it may name someone who is an admin no more. */
static void load(admin_list *admin_list)
{
    ndfc_replace_take(&admin_list->roles, NULL);
    admin_list->is_loading = true;
    if (!admin_list->has_failed)
        admin_list->wait_timer =
            ndfc_after(admin_list->bot->plugin, MAX_WAIT_MS, tell_waiters, admin_list);
    api_call_take(admin_list->bot,
                  (api_call){
                      .method = "getChatAdministrators",
                      .arguments = NDFC_MAP({"chat_id", ndfc_int(admin_list->chat)}),
                      .repeatable = true,
                      .answered = on_admins,
                      .context = admin_list,
                  });
}

void roles_ask(telegram *bot, int64_t chat, int64_t user, roles_told *told, void *context)
{
    admin_list *admin_list = admin_list_of(bot, chat);
    if (!admin_list) {
        admin_list = ndfc_alloc(sizeof *admin_list);
        *admin_list = (struct admin_list){.bot = bot, .chat = chat};
        DL_APPEND(bot->admin_lists, admin_list);
    }
    if (!admin_list->is_loading && kit_now(bot->plugin) >= admin_list->expires_at)
        load(admin_list);
    if (!admin_list->wait_timer) {
        told(context, role_of(admin_list, user));
        return;
    }
    waiter *waiter = ndfc_alloc(sizeof *waiter);
    *waiter = (struct waiter){user, told, context};
    DL_APPEND(admin_list->waiters, waiter);
}

void roles_note_change(telegram *bot, const ndfc_value *change)
{
    admin_list *admin_list = admin_list_of(bot, ndfc_get_int(ndfc_get(change, "chat"), "id"));
    if (admin_list && admin_list->roles)
        note_member(admin_list, ndfc_get(change, "new_chat_member"));
}

void roles_free_all(telegram *bot)
{
    while (bot->admin_lists)
        admin_list_free(bot, bot->admin_lists);
}
