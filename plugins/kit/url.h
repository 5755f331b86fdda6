/* Building requests from settings. free() what these return. */
#ifndef KIT_URL_H
#define KIT_URL_H

#include <ndfc.h>

/* `text` made safe as one path segment or query value. */
char *kit_url_escape(const char *text);

/* Checks a configured http(s) address, and gives it with no slash at the end, or NULL. */
char *kit_base_url(const char *text, ndfc_error *error);

/* The token that `token_env` names, without the spaces or CR that an environment file may leave
 * around it. NULL if there is none, or if it could not stand in a path or a header. */
char *kit_token(const ndfc_plugin *plugin, ndfc_error *error);

#endif
