#include "plugins/onebot/ban.h"

#include "plugins/onebot/notices.h"

enum {
    CLEARLY_LATER_SECONDS = 60,
    LONGEST_SECONDS = 30 * 24 * 60 * 60, /* QQ's limit */
};

static const int64_t forever = INT64_MAX;

static bool is_for_everyone(const ndfc_value *event)
{
    return ndfc_is(event, "notice_type", "group_ban") && qq_get_number(event, "user_id") == 0;
}

bool ban_is_changed_by(const ndfc_value *event, int64_t account)
{
    bool is_of_a_kind =
        ndfc_is(event, "notice_type", "group_ban") || ndfc_is(event, "notice_type", "group_admin");
    return is_of_a_kind && qq_get_number(event, "group_id") &&
           (is_for_everyone(event) || qq_get_number(event, "user_id") == account);
}

bool ban_needs_role(const ndfc_value *event)
{
    return is_for_everyone(event) && ndfc_is(event, "sub_type", "ban");
}

bool ban_is_disproved_by(ban state, const ndfc_value *message)
{
    return state.group_since && ndfc_is(ndfc_get(message, "sender"), "role", "member") &&
           ndfc_get_int(message, "time") > state.group_since + CLEARLY_LATER_SECONDS;
}

static int64_t muted_until(ban state, int64_t now)
{
    if (state.group_since && !state.is_admin)
        return forever;
    return state.own_until > now ? state.own_until : 0;
}

static void change(ban *state, const ndfc_value *event, int64_t now)
{
    bool is_ban = ndfc_is(event, "sub_type", "ban");
    int64_t seconds = qq_get_number(event, "duration");
    if (ndfc_is(event, "notice_type", "group_admin"))
        state->is_admin = ndfc_is(event, "sub_type", "set");
    else if (is_for_everyone(event))
        state->group_since = is_ban ? now : 0;
    else if (is_ban)
        state->own_until =
            now + (seconds > 0 && seconds < LONGEST_SECONDS ? seconds : LONGEST_SECONDS);
    else
        state->own_until = 0;
}

ndfc_value *ban_apply(ban *state, qq_chat chat, const ndfc_value *event, const ndfc_value *member,
                      int64_t now)
{
    int64_t before = muted_until(*state, now);
    if (ndfc_has(member, "role"))
        state->is_admin = ndfc_is(member, "role", "admin") || ndfc_is(member, "role", "owner");
    change(state, event, now);
    int64_t until = muted_until(*state, now);
    /* A ban that began while the client was away is still worth reporting when it is lifted. */
    bool is_freed = !until && ndfc_is(event, "sub_type", "lift_ban") &&
                    !(is_for_everyone(event) && state->is_admin);
    if (until == before && !is_freed)
        return NULL;
    ndfc_value *data = ndfc_map();
    if (until && until != forever)
        ndfc_set_take(data, "seconds", ndfc_int(until - now));
    return notice_new_take(chat, until ? "muted" : "unmuted", qq_get_number(event, "operator_id"),
                           event, data);
}
