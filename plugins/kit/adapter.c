#include "plugins/kit/adapter.h"

#include "plugins/kit/options.h"

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    kit_adapter *adapter = ndfc_context(plugin);
    ndfc_error error;
    bool is_well = adapter->platform->check(adapter, &error) &&
                   (kit_is_dry(plugin) || adapter->platform->start(adapter, &error));
    return is_well ? ndfc_pass(call) : ndfc_refuse(call, "%s", error.text);
}

static void hang_up(kit_adapter *adapter)
{
    if (!adapter->deliverer)
        return;
    kit_poster_on_full(adapter->poster, NULL, NULL);
    adapter->platform->hang_up(adapter);
    kit_deliverer_free(adapter->deliverer);
    adapter->deliverer = NULL;
}

static void leave(ndfc_plugin *plugin)
{
    kit_adapter *adapter = ndfc_context(plugin);
    hang_up(adapter);
    if (adapter->platform->finish)
        adapter->platform->finish(adapter);
    kit_poster_finish(adapter->poster);
}

static void stop(ndfc_plugin *plugin)
{
    kit_adapter *adapter = ndfc_context(plugin);
    hang_up(adapter);
    adapter->platform->stop(adapter);
    kit_poster_free(adapter->poster);
}

ndfc_plugin *kit_adapter_plugin(kit_adapter *adapter, const kit_platform *platform)
{
    ndfc_plugin *plugin = ndfc_plugin_new(platform->name, adapter);
    *adapter = (kit_adapter){
        .platform = platform,
        .deliverer = kit_deliverer_new(plugin, platform->send_piece, adapter),
        .poster = kit_poster_new(plugin),
    };
    kit_poster_on_full(adapter->poster, platform->pause, adapter);

    ndfc_manifest_take(plugin, "description", ndfc_text(platform->description));
    ndfc_manifest_take(plugin, "reload", ndfc_text("stop-first"));
    ndfc_manifest_take(plugin, "dry_init", ndfc_bool(true));
    ndfc_adapter(plugin, platform->name, platform->deliver);
    if (platform->accepts)
        ndfc_accepts(plugin, platform->accepts);
    if (platform->call_platform)
        ndfc_on(plugin, "call_platform", 0, platform->call_platform);
    ndfc_on_start(plugin, start);
    if (platform->hands_over)
        ndfc_on_leave(plugin, leave);
    ndfc_on_stop(plugin, stop);
    return plugin;
}
