/* `call_platform`: a plugin's own call of the Bot API, made once. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "plugins/telegram/telegram.h"

/* The name goes into the path, and Telegram ignores its letter case. */
static bool check_method(const char *method, ndfc_error *error)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    static const char *const reserved[] = {"getUpdates", "setWebhook", "deleteWebhook", "logOut",
                                           "close"};
    if (!method[0] || method[strspn(method, letters)])
        return ndfc_fail(error,
                         "the action must be a method of the Bot API, such as banChatMember");
    for (size_t i = 0; i < NDFC_COUNT(reserved); i++)
        if (strcasecmp(method, reserved[i]) == 0)
            return ndfc_fail(error, "%s would disturb the adapter's polling", reserved[i]);
    return true;
}

static ndfc_value *arguments_of(const ndfc_value *given, chat_address address)
{
    if (ndfc_get(given, "chat_id"))
        return ndfc_share(given);

    ndfc_value *arguments = chat_arguments(address);
    for (size_t i = 0; i < ndfc_count(given); i++)
        if (ndfc_at(given, i))
            ndfc_set(arguments, ndfc_key_at(given, i), ndfc_at(given, i));

    /* A plugin knows a message by the host's id, as a text or as a number. */
    const ndfc_value *id = ndfc_get(given, "message_id");
    int64_t number = ndfc_as_text(id)[0] ? chat_number(ndfc_as_text(id)) : ndfc_as_int(id);
    if (chat_message_id(address, number))
        ndfc_set_take(arguments, "message_id", ndfc_int(chat_message_id(address, number)));
    return arguments;
}

static void on_answer(void *context, const api_answer *answer)
{
    ndfc_call *call = context;
    char *json = ndfc_json_write(answer->result, NDFC_JSON_COMPACT);
    if (!answer->result) {
        ndfc_refuse(call, "%s", answer->problem.text);
    } else if (api_is_secret(ndfc_context(ndfc_plugin_of(call)), json)) {
        ndfc_refuse(call, "the call was made, but its result holds the bot's token");
    } else {
        ndfc_change_take(call, "result", ndfc_share(answer->result));
        ndfc_success(call);
    }
    free(json);
}

ndfc_answer platform_call(ndfc_call *call)
{
    telegram *bot = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *params = ndfc_params(call);
    const char *method = ndfc_get_text(params, "action");
    chat_address address;
    ndfc_error error;
    if (!check_method(method, &error) ||
        !api_address(bot, ndfc_get_text(params, "stream_id"), &address, &error))
        return ndfc_refuse(call, "%s", error.text);
    if (!bot->account.me)
        return ndfc_refuse(call, "not connected to Telegram: %s", bot->rounds.detail.text);

    api_call_take(bot, (api_call){
                           .method = method,
                           .arguments = arguments_of(ndfc_get(params, "params"), address),
                           .timeout_ms = ndfc_get_int(ndfc_config(bot->plugin), "send_timeout_ms"),
                           .answered = on_answer,
                           .dropped = kit_adapter_drop_call,
                           .context = call,
                       });
    return ndfc_defer(call);
}
