/* Shows "typing" from when a turn reaches the model until it ends. */
#include <stdlib.h>
#include <utlist.h>

#include "plugins/telegram/telegram.h"

enum {
    REFRESH_MS = 4500,   /* Telegram shows it for 5 s */
    MAX_REFRESHES = 30,  /* in case the turn's end never reaches us */
    MAX_INDICATORS = 16, /* these calls share the bot's overall limit with its replies */
};

typedef struct indicator {
    telegram *bot;
    chat_address address;
    int refreshes;
    ndfc_timer *timer;
    struct indicator *next;
} indicator;

static void stop(telegram *bot, indicator *indicator)
{
    LL_DELETE(bot->indicators, indicator);
    ndfc_timer_cancel(indicator->timer);
    free(indicator);
}

static void show(void *context)
{
    indicator *indicator = context;
    telegram *bot = indicator->bot;
    indicator->timer = NULL;
    if (indicator->refreshes++ == MAX_REFRESHES || kit_rounds_in_outage(&bot->rounds)) {
        stop(bot, indicator);
        return;
    }

    ndfc_value *arguments = chat_arguments(indicator->address);
    ndfc_set_take(arguments, "action", ndfc_text("typing"));
    api_call_take(
        bot, (api_call){.method = "sendChatAction", .arguments = arguments, .repeatable = true});
    indicator->timer = ndfc_after(bot->plugin, REFRESH_MS, show, indicator);
}

static ndfc_answer follow_turn(ndfc_call *call)
{
    telegram *bot = ndfc_context(ndfc_plugin_of(call));
    chat_address address;
    /* sendChatAction cannot name a topic of direct messages. */
    if (!api_address(bot, ndfc_params(call), &address, NULL) || address.subscriber)
        return ndfc_pass(call);

    size_t others = 0;
    indicator *indicator, *next;
    LL_FOREACH_SAFE (bot->indicators, indicator, next) {
        if (indicator->address.first_chat == address.first_chat &&
            indicator->address.topic == address.topic)
            stop(bot, indicator);
        else
            others++;
    }
    if (ndfc_is(ndfc_params(call), "to_phase", "MODEL_TURN") && others < MAX_INDICATORS) {
        indicator = ndfc_alloc(sizeof *indicator);
        *indicator = (struct indicator){.bot = bot, .address = address};
        LL_PREPEND(bot->indicators, indicator);
        show(indicator);
    }
    return ndfc_pass(call);
}

void typing_subscribe(ndfc_plugin *plugin)
{
    static const char *const phases[] = {"MODEL_TURN", "WAIT_USER"};
    for (size_t i = 0; i < NDFC_COUNT(phases); i++) {
        ndfc_subscription *subscription = ndfc_on(plugin, "session_transition", 0, follow_turn);
        ndfc_only_fields(subscription, "to_phase");
        ndfc_only_when_take(subscription, "platform", ndfc_text("telegram"));
        ndfc_only_when_take(subscription, "to_phase", ndfc_text(phases[i]));
    }
}

void typing_stop_all(telegram *bot)
{
    while (bot->indicators)
        stop(bot, bot->indicators);
}
