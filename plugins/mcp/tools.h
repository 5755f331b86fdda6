/* An MCP server's tools and results as a model can take them. */
#ifndef PLUGINS_MCP_TOOLS_H
#define PLUGINS_MCP_TOOLS_H

#include <ndfc/value.h>

/* `SERVER__TOOL`, made legal and different from every key of the map `taken`. free() it. */
char *tools_name(const char *server, const char *tool, const ndfc_value *taken);

/* The JSON Schema to offer for one entry of `tools/list`, or NULL if it is nested too deep. */
ndfc_value *tools_parameters(const ndfc_value *tool);

/* What the model reads for the result of `tools/call`, cut after `most_chars`. free() it. */
char *tools_result_text(const ndfc_value *result, size_t most_chars);

#endif
