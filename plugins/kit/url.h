/* Addresses on the web. free() the texts that these return. */
#ifndef PLUGINS_KIT_URL_H
#define PLUGINS_KIT_URL_H

#include <strings.h>

#include <ndfc/memory.h>

static inline bool kit_is_web_address(const char *text)
{
    return strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0;
}

/* `text` made safe as one path segment or query value. */
char *kit_url_escape(const char *text);

/* Checks a configured http(s) address, and gives it with no slash at the end, or NULL. */
char *kit_base_url(const char *text, ndfc_error *error);

#endif
