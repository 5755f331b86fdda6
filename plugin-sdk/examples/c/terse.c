/* Replaces a seam: the model reads each message as "<name> text", with no time or id.
 *
 *     cc terse.c -o terse $(pkg-config --cflags --libs ndfc)
 *     ndfc-host chat --plugin ./terse */
#include <ndfc.h>

static ndfc_answer format_line(ndfc_call *call)
{
    const ndfc_value *message = ndfc_get(ndfc_params(call), "message");
    ndfc_change_take(call, "formatted_line",
                     ndfc_textf("<%s> %s", ndfc_get_text(message, "sender_name"),
                                ndfc_get_text(message, "text")));
    return ndfc_stop(call);
}

int main(void)
{
    ndfc_plugin *plugin = ndfc_plugin_new("terse", NULL);
    ndfc_only_fields(ndfc_on(plugin, "format_unread_line", 100, format_line), "message");
    return ndfc_run(plugin);
}
