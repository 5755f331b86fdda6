/* Has a setting that differs by chat, for test/e2e/test_chats.py. So have greeter.py and
 * greeter.js. */
#include <ndfc.h>

static ndfc_answer answer(ndfc_call *call, const ndfc_value *config)
{
    return ndfc_reply(call, "%s%s", ndfc_get_text(config, "word"), ndfc_get_text(config, "end"));
}

static ndfc_answer greet(ndfc_call *call)
{
    return answer(call, ndfc_config(ndfc_plugin_of(call)));
}

static void completed(void *call, const ndfc_value *value, const char *error)
{
    (void)value;
    (void)error;
    answer(call, ndfc_call_config(call));
}

static ndfc_answer greet_later(ndfc_call *call)
{
    ndfc_ask_take(ndfc_plugin_of(call), "complete", NDFC_MAP({"prompt", ndfc_text("wait")}),
                  completed, call);
    return ndfc_defer(call);
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("greeter", NULL);
    ndfc_by_chat(ndfc_option_take(plugin, "word", ndfc_text("Hello"), "What it says."));
    ndfc_option_take(plugin, "end", ndfc_text("."), "What follows that.");
    ndfc_on(plugin, "on_notice", 1, greet);
    ndfc_on(plugin, "on_notice", 0, greet_later);
    return ndfc_run(plugin);
}
