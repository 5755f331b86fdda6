/* JSON schemas in the forms that providers accept. Pure. */
#ifndef HOST_LLM_TOOL_SCHEMA_H
#define HOST_LLM_TOOL_SCHEMA_H

#include <ndfc/value.h>

/* A tool's parameters without what providers are known to refuse: tuples, arrays with no `items`,
 * keywords of the wrong type, and a top that is anything but an object. */
ndfc_value *tool_schema_mended(const ndfc_value *schema);

/* A mended schema with only the keywords that every provider knows. */
ndfc_value *tool_schema_plain(const ndfc_value *schema);

/* An answer's schema, mended, in which no object allows further properties unless it says so. */
ndfc_value *tool_schema_closed(const ndfc_value *schema);

#endif
