/* "typing", on the kit's schedule. */
#include "plugins/telegram/telegram.h"

enum {
    REFRESH_MS = 4500, /* Telegram shows it for 5 s */
};

static bool show(void *context, const char *stream_id)
{
    telegram *bot = context;
    chat_address address;
    /* sendChatAction cannot name a topic of direct messages. */
    if (kit_rounds_in_outage(&bot->rounds) || !api_address(bot, stream_id, &address, NULL) ||
        address.subscriber)
        return false;
    ndfc_value *arguments = chat_arguments(address);
    ndfc_set_take(arguments, "action", ndfc_text("typing"));
    api_call_take(
        bot, (api_call){.method = "sendChatAction", .arguments = arguments, .repeatable = true});
    return true;
}

static ndfc_answer follow_turn(ndfc_call *call)
{
    telegram *bot = ndfc_context(ndfc_plugin_of(call));
    return kit_typing_follow(&bot->typing, call);
}

void typing_start(telegram *bot)
{
    bot->typing = (kit_typing){REFRESH_MS, show, bot};
    kit_typing_subscribe(bot->plugin, "telegram", follow_turn);
}
