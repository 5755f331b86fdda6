/* Has commands and a job, for test/e2e/test_sdk_commands.py. bell.py and bell.js do the same. */
#include <stdio.h>

#include <ndfc.h>

static ndfc_answer ring(ndfc_call *call)
{
    return ndfc_reply(call, "Ding %s", ndfc_get_text(ndfc_params(call), "args"));
}

static ndfc_answer announce(ndfc_call *call)
{
    const ndfc_value *stream = ndfc_get(ndfc_params(call), "stream_id");
    ndfc_ask_take(ndfc_plugin_of(call), "send",
                  NDFC_MAP({"stream_id", ndfc_share(stream)}, {"text", ndfc_text("Hear ye.")},
                           {"once", ndfc_text("bell:news")}, {"verbatim", ndfc_bool(true)}),
                  NULL, NULL);
    return ndfc_pass(call);
}

static ndfc_answer chime(ndfc_call *call)
{
    return ndfc_reply(call, "It is %s.", ndfc_get_text(ndfc_params(call), "key"));
}

static ndfc_answer forget(ndfc_call *call)
{
    printf("forgot %s\n", ndfc_get_text(ndfc_params(call), "sender_id"));
    return ndfc_pass(call);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    ndfc_command(plugin, "announce", ndfc_phrase(plugin, "announce"), announce);
    ndfc_schedule_take(plugin,
                       NDFC_MAP({"key", ndfc_text("noon")}, {"cron", ndfc_text("0 12 * * *")}),
                       NULL, NULL);
    return ndfc_pass(call);
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("bell", NULL);
    ndfc_value *loud = ndfc_option_take(plugin, "loud", ndfc_bool(false), "Rings louder.");
    ndfc_set_take(loud, "by_chat", ndfc_bool(true));
    ndfc_value *command = ndfc_command(plugin, "ring", "Rings the bell.", ring);
    ndfc_set_take(command, "role", ndfc_text("admin"));
    ndfc_set_take(command, "aliases", NDFC_LIST(ndfc_text("r")));
    ndfc_on_timer(plugin, chime);
    ndfc_on(plugin, "on_erase", 0, forget);
    ndfc_on_start(plugin, start);
    return ndfc_run(plugin);
}
