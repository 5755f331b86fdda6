/* The tool with which a model pauses between two messages: ours, or another plugin's. */
#ifndef PLUGINS_ALIVE_PACE_H
#define PLUGINS_ALIVE_PACE_H

#include <ndfc.h>

/* Offers the tool, or else watches for one of its name, as the settings say. */
void pace_start(ndfc_plugin *plugin);

/* Its name if this conversation's model has it, else NULL. */
const char *pace_tool(const ndfc_call *call);

#endif
