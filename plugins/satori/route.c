/* Finds the account and the channel for a conversation. A private chat is named after its person,
 * so its channel comes from the first of these that has it: the message that is being answered,
 * memory, the conversation's stored messages, and user.channel.create, which many platforms lack.
 */
#include <stdlib.h>

#include "plugins/satori/chats.h"
#include "plugins/satori/ids.h"
#include "plugins/satori/logins.h"
#include "plugins/satori/satori.h"

typedef struct search {
    satori *bot;
    ndfc_value *stream_id; /* with its account, where the caller's had none */
    ndfc_value *route;
    route_found *found;
    void *context;
} search;

static void end_search(search *self, bool is_found, const api_answer *answer)
{
    if (is_found)
        chats_learn(&self->bot->chats, ndfc_as_text(self->stream_id), self->route);
    self->found(self->context, is_found ? self->route : NULL, answer);
    ndfc_free(self->stream_id);
    ndfc_free(self->route);
    free(self);
}

/* A group's channel is in its stream id, and a plugin's `extra` cannot lead elsewhere. */
static bool take_channel(search *self, const ndfc_value *known)
{
    if (!*ndfc_get_text(known, "channel_id"))
        return false;
    if (!ndfc_has(self->route, "channel_id"))
        ndfc_set(self->route, "channel_id", ndfc_get(known, "channel_id"));
    if (ndfc_get(known, "guild_id"))
        ndfc_set(self->route, "guild_id", ndfc_get(known, "guild_id"));
    return true;
}

static void on_created(void *context, const api_answer *answer)
{
    search *self = context;
    if (!answer) {
        end_search(self, false, NULL);
        return;
    }
    ndfc_value *channel = NDFC_MAP({"channel_id", ids_of(answer->result)});
    /* Nothing has been sent, so silence allows another try. */
    api_answer failure = {.is_temporary =
                              answer->is_temporary || (!answer->is_done && !answer->status),
                          .retry_after_ms = answer->retry_after_ms};
    ndfc_fail(&failure.problem, "the Satori server opened no private chat: %s",
              answer->is_done ? "its answer names no channel" : answer->problem.text);
    bool is_found = take_channel(self, channel);
    end_search(self, is_found, is_found ? NULL : &failure);
    ndfc_free(channel);
}

static void on_listed(void *context, const ndfc_value *rows, const char *error)
{
    search *self = context;
    (void)error; /* The conversation may not exist yet. */
    bool is_known = false;
    for (size_t i = ndfc_count(rows); !is_known && i-- > 0;)
        is_known = take_channel(self, ndfc_get(ndfc_get(ndfc_at(rows, i), "message"), "extra"));
    if (!self->bot->http)
        end_search(self, false, NULL);
    else if (ndfc_has(self->route, "channel_id"))
        end_search(self, true, NULL);
    else
        api_call_take(self->bot, self->route, "user.channel.create",
                      NDFC_MAP({"user_id", ndfc_share(ndfc_get(self->route, "user_id"))}),
                      on_created, self);
}

/* The account that can send there now, or NULL. */
static const ndfc_value *account_for(const satori *bot, const ndfc_value *chat, api_answer *failure)
{
    const char *platform = ndfc_get_text(chat, "platform");
    const char *id = ndfc_has(chat, "id") ? ndfc_get_text(chat, "id") : NULL;
    const ndfc_value *login = logins_find(bot->logins, platform, id);
    failure->is_temporary = chat != NULL;
    if (!chat)
        ndfc_fail(&failure->problem, IDS_STREAM_FORM);
    else if (!bot->is_connected)
        failure->problem = bot->outage;
    else if (ndfc_get_bool(login, "is_online"))
        return login;
    else if (id)
        ndfc_fail(&failure->problem, "the account %s/%s is not online", platform, id);
    else
        ndfc_fail(&failure->problem, "no account is online on %s", platform);
    return NULL;
}

void route_find(satori *bot, const ndfc_value *params, route_found *found, void *context)
{
    const char *stream_id = ndfc_get_text(params, "stream_id");
    search *self = ndfc_alloc(sizeof *self);
    *self = (search){bot, NULL, ids_read_stream(stream_id), found, context};
    api_answer failure = {0};
    const ndfc_value *account = account_for(bot, self->route, &failure);
    if (!account) {
        end_search(self, false, &failure);
        return;
    }
    ndfc_set(self->route, "id", ndfc_get(account, "id"));
    bool is_private = ndfc_has(self->route, "user_id");
    self->stream_id = is_private ? ids_private(account, ndfc_get_text(self->route, "user_id"))
                                 : ndfc_text(stream_id);

    const ndfc_value *extra = ndfc_get(ndfc_get(params, "trigger"), "extra");
    const ndfc_value *referrer = ndfc_has(extra, "channel_id") ? ndfc_get(extra, "referrer")
                                                               : intake_referrer(bot, stream_id);
    if (referrer)
        ndfc_set(self->route, "referrer", referrer);
    if (take_channel(self, extra) ||
        take_channel(self, chats_route(bot->chats, ndfc_as_text(self->stream_id))))
        end_search(self, true, NULL);
    else
        ndfc_ask_take(bot->plugin, "messages", NDFC_MAP({"stream_id", ndfc_share(self->stream_id)}),
                      on_listed, self);
}
