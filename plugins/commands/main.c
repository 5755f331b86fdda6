/* commands: /help, /reset, /mute, /unmute, /persona, /why, /cost and /forgetme. */
#include <stdlib.h>
#include <string.h>

#include "plugins/commands/commands.h"
#include "plugins/kit/options.h"
#include "plugins/words/words.h"

enum {
    WEIGHT = -100, /* so that any other plugin's command of the same name wins */
    ERASURE_MS = 10 * 60 * 1000,
    MAX_IN_FLIGHT = 256,
};

typedef struct command {
    const char *name;
    const char *role;
    ndfc_handler *handler;
    int timeout_ms; /* 0 for the usual */
} command;

static const command commands[] = {
    {"help", "anyone", command_help},       {"reset", "admin", command_reset},
    {"mute", "admin", command_mute},        {"unmute", "admin", command_unmute},
    {"persona", "anyone", command_persona}, {"why", "anyone", command_why},
    {"cost", "anyone", command_cost},       {"forgetme", "anyone", command_forgetme, ERASURE_MS},
};

/* Every language's aliases count, whatever the bot speaks. */
static void declare(ndfc_plugin *plugin, const command *command)
{
    char *help_key = ndfc_format("%s_help", command->name);
    char *aliases_key = ndfc_format("%s_aliases", command->name);
    char *help = phrase_take(plugin, help_key, NULL);
    ndfc_value *declared = ndfc_command(plugin, command->name, help, command->handler);
    ndfc_set_take(declared, "role", ndfc_text(command->role));
    ndfc_set_take(declared, "weight", ndfc_float(WEIGHT));
    ndfc_set_take(declared, "aliases",
                  words_of_phrases(ndfc_get(ndfc_setup(plugin), "phrases"), aliases_key));
    if (command->timeout_ms)
        ndfc_set_take(declared, "timeout_ms", ndfc_int(command->timeout_ms));
    free(help);
    free(aliases_key);
    free(help_key);
}

static bool is_command(const char *name)
{
    for (size_t i = 0; i < NDFC_COUNT(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return true;
    return false;
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    ndfc_value *left_out = words_fold_all(ndfc_get(ndfc_config(plugin), "leave_out"));
    const char *unknown = NULL;
    for (size_t i = 0; i < ndfc_count(left_out); i++)
        if (!is_command(ndfc_as_text(ndfc_at(left_out, i))))
            unknown = ndfc_as_text(ndfc_at(left_out, i));
    for (size_t i = 0; i < NDFC_COUNT(commands); i++)
        if (!ndfc_holds_text(left_out, commands[i].name))
            declare(plugin, &commands[i]);
    ndfc_answer answer =
        unknown ? ndfc_refuse(call,
                              "[plugin.commands] leave_out: there is no command \"%s\"; write a "
                              "name such as cost, without the prefix",
                              unknown)
                : ndfc_pass(call);
    ndfc_free(left_out);
    return answer;
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("commands", NULL);
    ndfc_manifest_take(plugin, "description",
                       ndfc_text("Offers chat commands such as help, reset and mute."));
    const kit_option options[] = {
        {"leave_out", ndfc_list(), "Commands not to offer, by name: cost, why."},
        {"confirm_seconds", ndfc_float(120), "How long /forgetme waits to be confirmed.", 1, 86400},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
    ndfc_manifest_take(plugin, "state_version", ndfc_int(1));
    ndfc_manifest_take(plugin, "pure_init", ndfc_bool(true));
    ndfc_manifest_take(plugin, "batch", ndfc_bool(false));
    ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(MAX_IN_FLIGHT));
    ndfc_on_start(plugin, start);
    return ndfc_run(plugin);
}
