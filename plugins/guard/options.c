#include "plugins/guard/options.h"

#include <math.h>

#include "plugins/kit/options.h"

void options_declare(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"blacklist", ndfc_list(),
         "Senders who are never answered: an id, platform:id, a name, or regex: and a "
         "pattern for either."},
        {"blocked_words", ndfc_list(),
         "A reply that holds one of these is not sent, and is generated again."},
        {"auto_reply", ndfc_bool(true),
         "Off, a comment is answered only if it starts with a wake word.", .by_chat = true},
        {"max_rounds", ndfc_int(10), "Automatic replies in one comment thread. 0: no limit.", 0,
         INFINITY, .by_chat = true},
        {"max_group_rounds", ndfc_int(30),
         "Exchanges in a row with one member while no one else speaks. 0: no limit.", 0, INFINITY,
         .by_chat = true},
        {"long_pause_minutes", ndfc_float(10), "A pause this long starts max_group_rounds afresh.",
         0, 525600, .by_chat = true},
        {"exempt_senders", ndfc_list(),
         "Ids, or platform:id, to which max_group_rounds does not apply.", .by_chat = true},
        {"hourly_limit", ndfc_int(0), "Answers in any hour, over all conversations. 0: no limit.",
         0, INFINITY, .by_chat = true},
        {"daily_tokens", ndfc_int(0), "Tokens in any 24 hours, in all. 0: no limit.", 0, INFINITY,
         .by_chat = true},
        {"daily_tokens_per_conversation", ndfc_int(0), "The same for each conversation.", 0,
         INFINITY, .by_chat = true},
        {"daily_tokens_per_sender", ndfc_int(0), "The same for each sender.", 0, INFINITY,
         .by_chat = true},
        {"daily_cost", ndfc_float(0),
         "Money in any 24 hours, in all, at the models' prices. 0: no limit.", 0, INFINITY,
         .by_chat = true, .means = "money"},
        {"daily_cost_per_conversation", ndfc_float(0), "The same for each conversation.", 0,
         INFINITY, .by_chat = true, .means = "money"},
        {"daily_cost_per_sender", ndfc_float(0), "The same for each sender.", 0, INFINITY,
         .by_chat = true, .means = "money"},
        {"warn_percent", ndfc_int(80), "From this share on, a budget is reported as nearly spent.",
         1, 100, .by_chat = true},
        {"cheaper_task", ndfc_text(""),
         "The [model.TASK] that answers while a budget runs low. Empty for none.", .by_chat = true,
         .means = "task"},
        {"cheaper_percent", ndfc_int(80), "From this share of a budget on, cheaper_task answers.",
         1, 100, .by_chat = true},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}
