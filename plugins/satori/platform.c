/* `call_platform`: a plugin's own call of the Satori API, made once. */
#include <string.h>

#include "plugins/satori/ids.h"
#include "plugins/satori/satori.h"
#include "proto/prefix.h"

/* The name goes into the path. A webhook would hand every account's events to another address. */
static bool is_method(const char *action)
{
    static const char legal[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-/";
    bool is_internal = has_prefix(action, "internal/");
    return !action[strspn(action, legal)] && !strstr(action, "..") &&
           (is_internal || (*action != '.' && strchr(action, '.') && !strchr(action, '/')));
}

/* A plugin knows a person and a message by the host's ids. A platform's own API gets its arguments
 * untouched. */
static ndfc_value *arguments_of(const ndfc_value *params, const ndfc_value *route)
{
    const ndfc_value *given = ndfc_get(params, "params");
    const char *action = ndfc_get_text(params, "action");
    if (strchr(action, '/') || strcmp(action, "upload.create") == 0)
        return ndfc_share(given);
    static const char *const implied[] = {"channel_id", "guild_id", "user_id"};
    ndfc_value *arguments = ndfc_copy(given);
    ndfc_value *user = ids_user(ndfc_get_text(route, "platform"), ndfc_get_text(given, "user_id"));
    if (user)
        ndfc_set_take(arguments, "user_id", user);
    if (*ndfc_get_text(given, "message_id"))
        ndfc_set_take(arguments, "message_id", ids_message(ndfc_get_text(given, "message_id")));
    for (size_t i = 0; i < NDFC_COUNT(implied); i++) {
        /* With no `user_id`, reaction.delete means the bot's own. */
        bool is_wanted =
            strcmp(implied[i], "user_id") != 0 || strcmp(action, "reaction.delete") != 0;
        if (is_wanted && !ndfc_get(given, implied[i]) && ndfc_get(route, implied[i]))
            ndfc_set(arguments, implied[i], ndfc_get(route, implied[i]));
    }
    return arguments;
}

static void on_answer(void *context, const api_answer *answer)
{
    ndfc_call *call = context;
    if (!answer) {
        kit_adapter_drop_call(call);
    } else if (answer->is_done) {
        ndfc_change_take(call, "result", ndfc_share(answer->result));
        ndfc_success(call);
    } else {
        ndfc_refuse(call, "%s", answer->problem.text);
    }
}

static void on_route(void *context, const ndfc_value *route, const api_answer *answer)
{
    ndfc_call *call = context;
    const ndfc_value *params = ndfc_params(call);
    if (route)
        api_call_take(ndfc_context(ndfc_plugin_of(call)), route, ndfc_get_text(params, "action"),
                      arguments_of(params, route), on_answer, call);
    else
        on_answer(call, answer);
}

ndfc_answer platform_call(ndfc_call *call)
{
    if (!is_method(ndfc_get_text(ndfc_params(call), "action")))
        return ndfc_refuse(call, "the action must be a method of the Satori API, such as "
                                 "guild.member.kick, or start with internal/");
    ndfc_answer answer = ndfc_defer(call);
    route_find(ndfc_context(ndfc_plugin_of(call)), ndfc_params(call), on_route, call);
    return answer;
}
