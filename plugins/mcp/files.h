/* The pictures, sounds and files in the result of `tools/call`, as attachments. */
#ifndef PLUGINS_MCP_FILES_H
#define PLUGINS_MCP_FILES_H

#include <ndfc/value.h>

typedef struct mcp_files {
    ndfc_value *attachments; /* as many as one reply can carry; NULL for none */
    size_t left_out;         /* those past that, and those that are not base64 */
} mcp_files;

/* An error has none, and neither has a block that is not meant for the user. */
mcp_files files_of(const ndfc_value *result);

#endif
