/* `call_platform`: a plugin's own call of Discord's API, made once. */
#include "plugins/discord/discord.h"
#include "plugins/discord/paths.h"

static void on_answer(void *context, const api_answer *answer)
{
    ndfc_call *call = context;
    if (!answer->is_ok) {
        ndfc_refuse(call, "%s", answer->problem.text);
        return;
    }
    ndfc_change_take(call, "result", ndfc_share(answer->result));
    ndfc_success(call);
}

ndfc_answer platform_call(ndfc_call *call)
{
    discord *bot = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *params = ndfc_params(call);
    if (!bot->directory || bot->rounds.health == KIT_UNAUTHORIZED)
        return ndfc_refuse(call, "not connected to Discord: %s", bot->rounds.detail.text);

    discord_chat chat;
    discord_action action;
    ndfc_error error;
    if (!api_chat(bot, ndfc_get_text(params, "stream_id"), &chat, &error) ||
        !discord_action_read(ndfc_get_text(params, "action"), ndfc_get(params, "params"),
                             chat.guild, &action, &error))
        return ndfc_refuse(call, "%s", error.text);

    api_call_in_take(bot, &chat,
                     (api_call){
                         .method = action.method,
                         .path = action.path,
                         .body = action.body,
                         .timeout_ms = ndfc_get_int(ndfc_config(bot->plugin), "send_timeout_ms"),
                         .answered = on_answer,
                         .dropped = kit_adapter_drop_call,
                         .context = call,
                     });
    return ndfc_defer(call);
}
