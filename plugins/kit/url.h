/* Building addresses. free() what these return. */
#ifndef PLUGINS_KIT_URL_H
#define PLUGINS_KIT_URL_H

#include <ndfc/memory.h>

/* `text` made safe as one path segment or query value. */
char *kit_url_escape(const char *text);

/* Checks a configured http(s) address, and gives it with no slash at the end, or NULL. */
char *kit_base_url(const char *text, ndfc_error *error);

#endif
