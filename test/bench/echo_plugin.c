/* The far end of a timed seam call, in C. */
#include <ndfc.h>

static ndfc_answer echo(ndfc_call *call)
{
    ndfc_change_take(call, "text", ndfc_share(ndfc_get(ndfc_params(call), "text")));
    return ndfc_success(call);
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("echo", NULL);
    ndfc_only_fields(ndfc_on(plugin, "review_reply", 100, echo), "text");
    return ndfc_run(plugin);
}
