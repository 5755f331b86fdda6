/* A table that keeps the 20,000 values that were set last. Start from NULL. */
#ifndef PLUGINS_SATORI_RECENT_H
#define PLUGINS_SATORI_RECENT_H

#include <ndfc/value.h>

typedef struct recent recent;

/* `kind` keeps apart the keys of different uses. */
void recent_set(recent **table, const char *kind, const char *key, const ndfc_value *value);
const ndfc_value *recent_get(recent *table, const char *kind, const char *key);
void recent_clear(recent **table);

#endif
