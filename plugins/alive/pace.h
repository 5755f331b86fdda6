/* The tool with which a model pauses between two messages: ours, or another plugin's. */
#ifndef PLUGINS_ALIVE_PACE_H
#define PLUGINS_ALIVE_PACE_H

#include <ndfc.h>

/* Offers the tool, or else watches for one of its name, as the settings say. */
void pace_start(ndfc_plugin *plugin);

const char *pace_tool_name(const ndfc_plugin *plugin);

/* Whether the model of this call's conversation is offered the tool. */
bool pace_has_tool(const ndfc_call *call);

#endif
