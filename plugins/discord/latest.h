/* A map that keeps only its latest entries, the oldest first. Pure. */
#ifndef PLUGINS_DISCORD_LATEST_H
#define PLUGINS_DISCORD_LATEST_H

#include <ndfc/value.h>

/* The entry becomes the newest, and past `most` the oldest goes. `*map` may be NULL. */
void latest_set_take(ndfc_value **map, size_t most, const char *key, ndfc_value *value);

#endif
