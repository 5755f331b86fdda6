/* The keys of [plugin.guard]. */
#ifndef PLUGINS_GUARD_OPTIONS_H
#define PLUGINS_GUARD_OPTIONS_H

#include <ndfc.h>

void options_declare(ndfc_plugin *plugin);

#endif
