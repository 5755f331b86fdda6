/* Counts notices in a shared value, for test/e2e/test_saved.py. tally.py and tally.js do the same.
 */
#include <ndfc.h>

static void add_one(void *call, const ndfc_value *held, const char *error)
{
    if (error) {
        ndfc_refuse(call, "%s", error);
    } else if (ndfc_get_bool(held, "stored")) {
        ndfc_pass(call);
    } else {
        ndfc_value *value = ndfc_map();
        ndfc_set_all(value, ndfc_get(held, "value"));
        ndfc_set_take(value, "count", ndfc_int(ndfc_get_int(value, "count") + 1));
        ndfc_ask_take(ndfc_plugin_of(call), "save",
                      NDFC_MAP({"key", ndfc_text("tally")}, {"value", value},
                               {"if_stamp", ndfc_share(ndfc_get(held, "stamp"))}),
                      add_one, call);
    }
}

static ndfc_answer count(ndfc_call *call)
{
    ndfc_ask_take(ndfc_plugin_of(call), "load",
                  NDFC_MAP({"key", ndfc_text("tally")}, {"stamped", ndfc_bool(true)}), add_one,
                  call);
    return ndfc_defer(call);
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("tally-c", NULL);
    ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(4));
    ndfc_deadline(ndfc_on(plugin, "on_notice", 0, count), 30000);
    return ndfc_run(plugin);
}
