/* bypass: lets some messages straight through the gate, so that no model is asked about them. */
#include <stdlib.h>

#include <ndfc.h>

#include "plugins/bypass/odds.h"
#include "plugins/kit/options.h"
#include "plugins/words/words.h"

enum {
    WEIGHT = 100
};

static const char *const chat_types[] = {"private", "group", "comment"};

typedef struct bypass {
    ndfc_value *names;
} bypass;

static ndfc_answer let_through_take(ndfc_call *call, ndfc_value *reason)
{
    ndfc_change_take(call, "proceed", ndfc_bool(true));
    ndfc_change_take(call, "reason", reason);
    return ndfc_stop(call);
}

static ndfc_answer by_chance(ndfc_call *call)
{
    const bypass *self = ndfc_context(ndfc_plugin_of(call));
    const ndfc_value *config = ndfc_call_config(call);
    odds_weights weights = {.base = ndfc_get_float(config, "base_bypass_probability"),
                            .strong = ndfc_get_float(config, "name_mention_bonus"),
                            .weak = ndfc_get_float(config, "alias_mention_bonus"),
                            .unread = ndfc_get_float(config, "unread_message_bonus")};
    odds odds = odds_of(&weights, self->names, ndfc_get(ndfc_params(call), "unreads"));
    if (odds.strong && ndfc_get_bool(config, "always_on_mention"))
        return let_through_take(call, ndfc_text("a mention or a reply always goes through"));

    double roll = ndfc_get_float(ndfc_params(call), "roll");
    char *sum = odds_explain(&weights, &odds);
    ndfc_value *reason =
        ndfc_textf("%s: rolled %.3f against %s", roll < odds.chance ? "hit" : "miss", roll, sum);
    free(sum);
    if (roll < odds.chance)
        return let_through_take(call, reason);
    ndfc_note(call, "%s", ndfc_as_text(reason));
    ndfc_free(reason);
    return ndfc_pass(call);
}

static ndfc_answer decide(ndfc_call *call)
{
    const ndfc_value *config = ndfc_call_config(call);
    const char *chat_type = ndfc_get_text(ndfc_params(call), "chat_type");
    if (!ndfc_get_bool(config, "enabled"))
        return ndfc_pass(call);
    if (ndfc_holds_text(ndfc_get(config, "always_in"), chat_type))
        return let_through_take(call, ndfc_textf("%s messages always go through", chat_type));
    return by_chance(call);
}

/* Whether a message that does not mention the bot may go through by chance, in any chat. */
static bool has_plain_chance(ndfc_plugin *plugin)
{
    return ndfc_set_anywhere(plugin, "base_bypass_probability") ||
           ndfc_set_anywhere(plugin, "alias_mention_bonus") ||
           ndfc_set_anywhere(plugin, "unread_message_bonus");
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    if (!ndfc_set_anywhere(plugin, "enabled"))
        return ndfc_pass(call);
    bypass *self = ndfc_context(plugin);
    self->names = words_of_bot(ndfc_get(ndfc_setup(plugin), "bot"));
    bool differs = ndfc_has(ndfc_get(ndfc_setup(plugin), "chat_values"), "always_in");
    for (size_t i = 0; i < NDFC_COUNT(chat_types); i++) {
        bool sure =
            !differs && ndfc_holds_text(ndfc_get(ndfc_config(plugin), "always_in"), chat_types[i]);
        ndfc_subscription *gate = ndfc_on(plugin, "preprocess", WEIGHT, decide);
        ndfc_only_fields(gate, sure ? "chat_type" : "chat_type unreads roll");
        ndfc_only_when_take(gate, "chat_type", ndfc_text(chat_types[i]));
        if (!sure && !differs && !has_plain_chance(plugin))
            ndfc_only_when_take(gate, "mentioned", ndfc_bool(true));
    }
    return ndfc_pass(call);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"enabled", ndfc_bool(true), "Off, every message is left to the sub-agent.",
         .by_chat = true},
        {"base_bypass_probability", ndfc_float(0.1), "The chance before any bonus.", 0, 1,
         .by_chat = true},
        {"name_mention_bonus", ndfc_float(0.7),
         "Added for each unread message that mentions the bot or replies to it.", 0, 1,
         .by_chat = true},
        {"alias_mention_bonus", ndfc_float(0.4),
         "Added for each other unread message that holds the bot's name or an alias.", 0, 1,
         .by_chat = true},
        {"unread_message_bonus", ndfc_float(0.05), "Added for each unread message.", 0, 1,
         .by_chat = true},
        {"always_in", NDFC_LIST(ndfc_text("private"), ndfc_text("comment")),
         "Kinds of conversation that skip the dice.",
         .choices = NDFC_LIST(ndfc_text("private"), ndfc_text("group"), ndfc_text("comment")),
         .by_chat = true},
        {"always_on_mention", ndfc_bool(false),
         "A mention of the bot or a reply to it skips the dice.", .by_chat = true},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(void)
{
    bypass self = {0};
    ndfc_plugin *plugin = ndfc_plugin_new("bypass", &self);
    ndfc_manifest_take(
        plugin, "description",
        ndfc_text("Lets some messages through to the model without asking the gate."));
    ndfc_manifest_take(plugin, "section", ndfc_text("plugin.preprocess_probability_bypass"));
    declare_options(plugin);
    ndfc_on_start(plugin, start);
    int status = ndfc_run(plugin);
    ndfc_free(self.names);
    return status;
}
