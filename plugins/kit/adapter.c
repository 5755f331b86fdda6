#include "plugins/kit/adapter.h"

#include "plugins/kit/options.h"

enum {
    CLOSING_MS = 250,
};

static ndfc_answer follow_turn(ndfc_call *call)
{
    kit_adapter *adapter = ndfc_context(ndfc_plugin_of(call));
    return kit_typing_follow(&adapter->typing, call);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    kit_adapter *adapter = ndfc_context(plugin);
    ndfc_error error;
    if (!adapter->platform->check(adapter, &error))
        return ndfc_refuse(call, "%s", error.text);
    if (kit_is_dry(plugin))
        return ndfc_pass(call);
    if (adapter->typing.show && ndfc_get_bool(ndfc_config(plugin), "typing"))
        kit_typing_subscribe(plugin, adapter->platform->name, follow_turn);
    if (!adapter->platform->start(adapter, &error))
        return ndfc_refuse(call, "%s", error.text);
    return ndfc_pass(call);
}

static void hang_up(kit_adapter *adapter)
{
    if (!adapter->deliverer)
        return;
    kit_poster_on_full(adapter->poster, NULL, NULL);
    kit_typing_stop(&adapter->typing);
    adapter->platform->hang_up(adapter);
    kit_deliverer_free(adapter->deliverer);
    adapter->deliverer = NULL;
}

static void hand_over(void *context)
{
    kit_adapter *adapter = context;
    adapter->closing = NULL;
    hang_up(adapter);
    if (adapter->platform->finish)
        adapter->platform->finish(adapter);
    kit_poster_finish(adapter->poster);
}

static void leave(ndfc_plugin *plugin)
{
    kit_adapter *adapter = ndfc_context(plugin);
    if (!adapter->platform->close) {
        hand_over(adapter);
        return;
    }
    adapter->closing = ndfc_after(plugin, CLOSING_MS, hand_over, adapter);
    adapter->platform->close(adapter);
}

void kit_adapter_closed(void *context)
{
    kit_adapter *adapter = context;
    ndfc_timer_cancel(adapter->closing);
    adapter->closing = ndfc_after(adapter->plugin, 0, hand_over, adapter);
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
        .plugin = plugin,
        .deliverer = kit_deliverer_new(plugin, platform->send_piece, adapter),
        .poster = kit_poster_new(plugin),
        .typing = platform->typing,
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
    if (platform->typing.show)
        ndfc_option_take(plugin, "typing", ndfc_bool(true),
                         "Show \"typing\" while the model thinks.");
    ndfc_on_start(plugin, start);
    if (platform->hands_over)
        ndfc_on_leave(plugin, leave);
    ndfc_on_stop(plugin, stop);
    return plugin;
}

void kit_adapter_drop_call(void *call)
{
    ndfc_refuse(call, "the adapter stopped, and the call may have been made");
}
