/* The keys of [plugin.alive]. */
#ifndef PLUGINS_ALIVE_OPTIONS_H
#define PLUGINS_ALIVE_OPTIONS_H

#include <ndfc.h>

void options_declare(ndfc_plugin *plugin);

#endif
