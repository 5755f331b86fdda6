/* One section [plugin.mcp.NAME]. */
#ifndef PLUGINS_MCP_SETTINGS_H
#define PLUGINS_MCP_SETTINGS_H

#include <ndfc/value.h>

typedef struct mcp_settings {
    const char *name;      /* borrowed from `setup` */
    const char *directory; /* borrowed too; "" for the host's */
    const char *url;       /* borrowed too; NULL for a server that is run by `command` */
    const char *token;     /* for that URL; NULL for none */
    ndfc_value *command;   /* its words */
    ndfc_value *variables; /* a map, for the server's environment */
    ndfc_value *senders;   /* NULL for anyone */
    ndfc_value *tools;     /* NULL for all */
    int64_t timeout_ms;
    bool attachments; /* its pictures, sounds and files may go to the chat */
    bool probes;      /* it is asked for the new revision first */
} mcp_settings;

enum {
    MCP_MIN_TIMEOUT_MS = 100,
    MCP_MAX_TIMEOUT_MS = 600 * 1000,
};

/* Reads section `index` from the params of `init`. */
bool mcp_settings_read(mcp_settings *settings, const ndfc_value *setup, size_t index,
                       ndfc_error *error);
void mcp_settings_clear(mcp_settings *settings); /* also after a failure */

#endif
