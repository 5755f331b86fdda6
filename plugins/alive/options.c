#include "plugins/alive/options.h"

#include "plugins/kit/options.h"

/* An alias is the key as dsh-alive spells it. */
void options_declare(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"enabled", ndfc_bool(true), "Off, the plugin does nothing.", .by_chat = true},
        {"silent_chance", ndfc_float(0),
         "The chance of leaving a very short message unanswered until the next one.", 0, 1,
         .alias = "silentChance", .by_chat = true},
        {"silent_max_chars", ndfc_int(6),
         "Anything longer, counting all that is unread, is never left unanswered.", 0, 10000,
         .alias = "silentMaxChars", .by_chat = true},
        {"pace_hint", ndfc_bool(true),
         "Tells the model to write short messages, as people do in a chat.", .alias = "paceHint",
         .by_chat = true},
        {"pace_tool_name", ndfc_text("hold_for_followup"),
         "The tool that pauses between messages. The hint names it only if it exists.",
         .alias = "paceToolName"},
        {"self_pace_tool", ndfc_bool(false),
         "Offers that tool. Leave it off if another plugin does.", .alias = "selfPaceTool"},
        {"state_hint", ndfc_bool(true),
         "Tells the model its mood, and how well and what it knows of the sender.",
         .alias = "stateHint", .by_chat = true},
        {"max_impressions", ndfc_int(5),
         "How many impressions of the sender the model is told, of the 8 that are kept.", 0, 10000,
         .alias = "maxImpressions", .by_chat = true},
        {"recovery_minutes", ndfc_float(60),
         "In this time mood and energy go half the way back to normal. 0: they never do.", 0,
         525600, .by_chat = true},
        {"split", ndfc_bool(false),
         "Sends a reply as separate messages, cut between sentences. Never for comments.",
         .by_chat = true},
        {"split_max_parts", ndfc_int(4), "The most messages that one reply becomes.", 1, 20,
         .by_chat = true},
        {"typing_ms_per_char", ndfc_float(50),
         "The pause before each later message, for each of its characters; twice that for a "
         "Chinese one.",
         0, 10000, .by_chat = true},
        {"typing_max_ms", ndfc_float(3000), "The longest such pause.", 0, 60000, .by_chat = true},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}
