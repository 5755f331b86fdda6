/* Uses all of the SDK, for test/e2e/test_sdk.py. probe.py and probe.js do the same. */
#include <stdio.h>

#include <ndfc.h>

static ndfc_answer sign(ndfc_call *call)
{
    const char *suffix = ndfc_get_text(ndfc_config(ndfc_plugin_of(call)), "suffix");
    ndfc_change_take(call, "text",
                     ndfc_textf("%s%s", ndfc_get_text(ndfc_params(call), "text"), suffix));
    return ndfc_success(call);
}

static ndfc_answer drop(ndfc_call *call)
{
    ndfc_change_take(call, "verdict", ndfc_text("drop"));
    ndfc_note(call, "dropped");
    return ndfc_stop(call);
}

static ndfc_answer echo_state(ndfc_call *call)
{
    ndfc_keep_state_take(call, ndfc_share(ndfc_state(call)));
    return ndfc_pass(call);
}

static ndfc_answer count_sender(ndfc_call *call)
{
    ndfc_keep_sender_state_take(call, ndfc_int(ndfc_as_int(ndfc_sender_state(call)) + 1));
    return ndfc_pass(call);
}

static void on_judged(void *call, const ndfc_value *answer, const char *error)
{
    if (error) {
        const char *code = ndfc_error_code(ndfc_plugin_of(call));
        ndfc_refuse(call, "%s%s%s", error, *code ? " #" : "", code);
        return;
    }
    ndfc_change_take(call, "reason", ndfc_share(ndfc_get(answer, "text")));
    ndfc_success(call);
}

static ndfc_answer judge(ndfc_call *call)
{
    ndfc_value *prompt = ndfc_share(ndfc_get(ndfc_params(call), "history_text"));
    ndfc_ask_take(ndfc_plugin_of(call), "complete", NDFC_MAP({"prompt", prompt}), on_judged, call);
    return ndfc_defer(call);
}

static ndfc_answer remind(ndfc_call *call)
{
    ndfc_value *fragments = ndfc_copy(ndfc_get(ndfc_params(call), "fragments"));
    ndfc_push_take(fragments, ndfc_text(ndfc_phrase(ndfc_plugin_of(call), "hint")));
    ndfc_push_take(fragments, ndfc_text(ndfc_secret(ndfc_plugin_of(call), "token")));
    ndfc_change_take(call, "fragments", fragments);
    return ndfc_success(call);
}

/* Makes each request in `state`, and waits for none. */
static ndfc_answer relay(ndfc_call *call)
{
    for (size_t i = 0; i < ndfc_count(ndfc_state(call)); i++) {
        const ndfc_value *request = ndfc_at(ndfc_state(call), i);
        ndfc_ask_take(ndfc_plugin_of(call), ndfc_get_text(request, "method"),
                      ndfc_share(ndfc_get(request, "params")), NULL, NULL);
    }
    return ndfc_pass(call);
}

static ndfc_answer add(ndfc_call *call)
{
    const ndfc_value *args = ndfc_get(ndfc_params(call), "args");
    ndfc_change_take(call, "result", ndfc_int(ndfc_get_int(args, "a") + ndfc_get_int(args, "b")));
    return ndfc_success(call);
}

static ndfc_answer retire(ndfc_call *call)
{
    ndfc_clear_tools(ndfc_plugin_of(call));
    ndfc_announce_tools(ndfc_plugin_of(call));
    return ndfc_success(call);
}

static ndfc_answer deliver(ndfc_call *call)
{
    printf("delivered %s\n", ndfc_get_text(ndfc_params(call), "text"));
    return ndfc_success(call);
}

static void watch(ndfc_plugin *plugin, const char *event, const ndfc_value *params)
{
    (void)plugin;
    printf("saw %s %d\n", event, (int)ndfc_get_int(params, "seq"));
}

static void never(void *context)
{
    (void)context;
    printf("a timer fired that should not have\n");
}

static void finish_start(void *call)
{
    ndfc_pass(call);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    if (ndfc_is(ndfc_config(plugin), "suffix", "bad"))
        return ndfc_refuse(call, "the suffix is bad");
    ndfc_on(plugin, "on_message_sent", 0, relay);
    ndfc_tool(plugin, "retire", "Takes all tools away.", NULL, retire);
    ndfc_timer_cancel(ndfc_after(plugin, 0, never, NULL));
    ndfc_after(plugin, (int64_t)3600 * 1000, never, NULL);
    ndfc_after(plugin, 1, finish_start, call);
    return ndfc_defer(call);
}

static void stop(ndfc_plugin *plugin)
{
    (void)plugin;
    ndfc_log("stopped");
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("probe", NULL);
    ndfc_manifest_take(plugin, "state_version", ndfc_int(3));
    ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(8));
    ndfc_option_take(plugin, "suffix", ndfc_text("!"), "What is added.");
    ndfc_option_range(ndfc_option_take(plugin, "chance", ndfc_float(0.5), "A chance."), 0, 1);
    ndfc_only_fields(ndfc_on(plugin, "review_reply", 100, sign), "text  roll");
    ndfc_subscription *late = ndfc_on(plugin, "review_reply", -5, drop);
    ndfc_only_when_take(late, "chat_type", ndfc_text("group"));
    ndfc_deadline(late, 5000);
    ndfc_on(plugin, "on_chatter_step", 0, echo_state);
    ndfc_on(plugin, "after_chatter_step", 0, count_sender);
    ndfc_on(plugin, "preprocess", 0, judge);
    ndfc_on(plugin, "build_negative_extra", 0, remind);
    ndfc_tool(plugin, "add", "Adds.",
              "{\"type\": \"object\", \"required\": [\"a\", \"b\"], \"properties\":"
              "{\"a\": {\"type\": \"integer\"}, \"b\": {\"type\": \"integer\"}}}",
              add);
    ndfc_adapter(plugin, "probe", deliver);
    ndfc_watch(plugin, watch);
    ndfc_on_start(plugin, start);
    ndfc_on_stop(plugin, stop);
    return ndfc_run(plugin);
}
