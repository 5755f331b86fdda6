/* alerts: tells the bot's owners what is wrong, in their private chats. */
#include "plugins/alerts/rounds.h"
#include "plugins/kit/options.h"

static ndfc_answer on_trouble(ndfc_call *call)
{
    alert_rounds **rounds = ndfc_context(ndfc_plugin_of(call));
    rounds_observe(*rounds, ndfc_params(call));
    return ndfc_pass(call);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    alert_rounds **rounds = ndfc_context(plugin);
    const ndfc_value *owners = ndfc_get(ndfc_get(ndfc_setup(plugin), "bot"), "owners");
    if (ndfc_count(owners) && ndfc_get_bool(ndfc_config(plugin), "enabled")) {
        *rounds = rounds_new(plugin, owners);
        ndfc_on(plugin, "on_trouble", 0, on_trouble);
    }
    return ndfc_pass(call);
}

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"enabled", ndfc_bool(true), "Off, the owners are told nothing."},
        {"grace_seconds", ndfc_float(30),
         "How long an outage must last, or have been over, before that is told.", 0, 86400},
        {"repeat_minutes", ndfc_float(10),
         "The least time before the same trouble is told again. It grows to six times as long.", 0,
         10080},
        {"hourly_limit", ndfc_int(12), "Messages to each owner in an hour, after five at once.", 1,
         3600},
        {"ignore",
         NDFC_LIST(ndfc_text("replies"), ndfc_text("plugin:down"), ndfc_text("plugin:connecting")),
         "Troubles that are not told, each as its kind or as kind:state."},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
}

int main(void)
{
    alert_rounds *rounds = NULL;
    ndfc_plugin *plugin = ndfc_plugin_new("alerts", &rounds);
    ndfc_manifest_take(plugin, "description",
                       ndfc_text("Tells the owners when something breaks, and when it is mended."));
    /* Two processes at once would each tell the same news. */
    ndfc_manifest_take(plugin, "reload", ndfc_text("stop-first"));
    declare_options(plugin);
    ndfc_on_start(plugin, start);
    int status = ndfc_run(plugin);
    rounds_free(rounds);
    return status;
}
