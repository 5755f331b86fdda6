/* The section [plugin.irc]. */
#ifndef PLUGINS_IRC_SETTINGS_H
#define PLUGINS_IRC_SETTINGS_H

#include <ndfc.h>

#include "plugins/irc/link.h"
#include "plugins/kit/pace.h"

/* The texts are borrowed from the plugin. */
typedef struct irc_settings {
    irc_endpoint endpoint;
    const char *password;
    const char *nick;
    const char *real_name;
    ndfc_value *channels; /* from each name to its key, or to "" */
    kit_rate rate;
    int64_t timeout_ms;
} irc_settings;

void irc_settings_declare(ndfc_plugin *plugin);
bool irc_settings_read(irc_settings *settings, const ndfc_plugin *plugin, ndfc_error *error);
void irc_settings_clear(irc_settings *settings); /* also after a failure */

#endif
