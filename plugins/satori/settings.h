/* The settings as people write them. free() the texts that these return. */
#ifndef PLUGINS_SATORI_SETTINGS_H
#define PLUGINS_SATORI_SETTINGS_H

#include <ndfc/value.h>

/* The server's base, also from a ws:// address or one that goes on to /v1 or /v1/events; or NULL.
 */
char *settings_url(const char *given, ndfc_error *error);

/* Without a pasted "Bearer ". It may be empty, and is NULL if it cannot stand in a header. */
char *settings_token(const char *given);

/* The first of `[bot] owners` that is meant for this adapter but can match nobody, or NULL. */
const char *settings_stray_owner(const ndfc_value *owners);

#endif
