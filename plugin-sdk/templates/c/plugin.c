/* A plugin for ndfc-host. It signs every reply; ndfc.h tells what else it could do. */
#include <ndfc.h>

static ndfc_answer sign(ndfc_call *call)
{
    const char *text = ndfc_get_text(ndfc_params(call), "text");
    const char *signature = ndfc_get_text(ndfc_config(ndfc_plugin_of(call)), "signature");
    ndfc_change_take(call, "text", ndfc_textf("%s %s", text, signature));
    return ndfc_success(call);
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("{plugin_name}", NULL);
    ndfc_option_take(plugin, "signature", ndfc_text("-- {plugin_name}"), "Ends every reply.");
    ndfc_on(plugin, "review_reply", 100, sign);
    return ndfc_run(plugin);
}
