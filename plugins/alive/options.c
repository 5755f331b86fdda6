#include "plugins/alive/options.h"

void options_declare(ndfc_plugin *plugin)
{
    const struct {
        const char *name;
        const char *alias; /* as dsh-alive spells it */
        ndfc_value *fallback;
        double least;
        double greatest;
        const char *help;
    } options[] = {
        {"enabled", NULL, ndfc_bool(true), .help = "Off, the plugin does nothing."},
        {"silent_chance", "silentChance", ndfc_float(0), 0, 1,
         "The chance of leaving a very short message unanswered until the next one."},
        {"silent_max_chars", "silentMaxChars", ndfc_int(6), 0, 10000,
         "Anything longer, counting all that is unread, is never left unanswered."},
        {"pace_hint", "paceHint", ndfc_bool(true),
         .help = "Tells the model to write short messages, as people do in a chat."},
        {"pace_tool_name", "paceToolName", ndfc_text("hold_for_followup"),
         .help = "The tool that pauses between messages. The hint names it only if it exists."},
        {"self_pace_tool", "selfPaceTool", ndfc_bool(false),
         .help = "Offers that tool. Leave it off if another plugin does."},
        {"state_hint", "stateHint", ndfc_bool(true),
         .help = "Tells the model its mood, and how well and what it knows of the sender."},
        {"max_impressions", "maxImpressions", ndfc_int(5), 0, 10000,
         "How many impressions of the sender the model is told, of the 8 that are kept."},
        {"recovery_minutes", NULL, ndfc_float(60), 0, 525600,
         "In this time mood and energy go half the way back to normal. 0: they never do."},
        {"split", NULL, ndfc_bool(false),
         .help = "Sends a reply as separate messages, cut between sentences. Never for comments."},
        {"split_max_parts", NULL, ndfc_int(4), 1, 20, "The most messages that one reply becomes."},
        {"typing_ms_per_char", NULL, ndfc_float(50), 0, 10000,
         "The pause before each later message, for each of its characters; twice that for a "
         "Chinese one."},
        {"typing_max_ms", NULL, ndfc_float(3000), 0, 60000, "The longest such pause."},
    };
    for (size_t i = 0; i < NDFC_COUNT(options); i++) {
        ndfc_value *option =
            ndfc_option_take(plugin, options[i].name, options[i].fallback, options[i].help);
        if (options[i].greatest > 0)
            ndfc_option_range(option, options[i].least, options[i].greatest);
        if (options[i].alias)
            ndfc_set_take(option, "aliases", NDFC_LIST(ndfc_text(options[i].alias)));
    }
}
