/* "typing", on the kit's schedule. */
#include "plugins/discord/discord.h"

enum {
    REFRESH_MS = 9000, /* Discord shows it for 10 s */
};

static bool show_typing(void *context, const char *stream_id)
{
    discord *bot = context;
    discord_chat chat;
    if (bot->rounds.health != KIT_OK || !api_chat(bot, stream_id, &chat, NULL))
        return false;
    api_call_in_take(bot, &chat,
                     (api_call){
                         .method = "POST",
                         .path = ndfc_strdup("/channels/{channel_id}/typing"),
                         .repeatable = true,
                         .is_urgent = true,
                     });
    return true;
}

static ndfc_answer follow_turn(ndfc_call *call)
{
    discord *bot = ndfc_context(ndfc_plugin_of(call));
    return kit_typing_follow(&bot->typing, call);
}

void typing_start(discord *bot)
{
    bot->typing = (kit_typing){REFRESH_MS, show_typing, bot};
    kit_typing_subscribe(bot->plugin, "discord", follow_turn);
}
