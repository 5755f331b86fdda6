/* A plugin's settings: its own as a table, and the bot's time zone. */
#ifndef PLUGINS_KIT_OPTIONS_H
#define PLUGINS_KIT_OPTIONS_H

#include <ndfc.h>

typedef struct kit_option {
    const char *name;
    ndfc_value *fallback; /* which also gives its type */
    const char *help;
    double least; /* with both 0 there is no range; the greatest may be INFINITY */
    double greatest;
    const char *alias;
    ndfc_value *choices;
    bool by_chat;
    const char *means; /* "task" or "money", for the host to check; or NULL */
} kit_option;

/* Takes the values in the table. */
void kit_options_declare_take(ndfc_plugin *plugin, const kit_option *options, size_t count);

/* Whether `init` is only to check the settings, for a plugin that declares dry_init. */
bool kit_is_dry(const ndfc_plugin *plugin);

/* Makes local time that of `[bot] timezone`. A plugin started by hand has not inherited it. */
void kit_use_time_zone(const ndfc_plugin *plugin);

#endif
