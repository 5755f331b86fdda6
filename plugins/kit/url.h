/* Addresses on the web. free() the texts that these return. */
#ifndef PLUGINS_KIT_URL_H
#define PLUGINS_KIT_URL_H

#include <ndfc/memory.h>

#include "proto/prefix.h"

static inline bool kit_is_web_address(const char *text)
{
    return has_prefix_in_any_case(text, "http://") || has_prefix_in_any_case(text, "https://");
}

/* A copy in which ws:// and wss:// have become http:// and https://. */
static inline char *kit_socket_as_web(const char *url)
{
    bool is_socket = has_prefix_in_any_case(url, "ws://") || has_prefix_in_any_case(url, "wss://");
    return is_socket ? ndfc_format("http%s", url + strlen("ws")) : ndfc_strdup(url);
}

/* `text` made safe as one path segment or query value. */
char *kit_url_escape(const char *text);

/* Checks a configured http(s) address, and gives it with no slash at the end, or NULL. */
char *kit_base_url(const char *text, ndfc_error *error);

#endif
