/* The erasures that plugins have yet to be told of. */
#ifndef HOST_STORE_UNTOLD_H
#define HOST_STORE_UNTOLD_H

#include "store/store.h"

void store_add_untold(store *store, const char *plugin, const char *platform, const char *sender);
void store_remove_untold(store *store, int64_t id);

ndfc_value *store_untold_plugins(store *store); /* their names */

/* The plugin's oldest, as {id, time, platform, sender}; or NULL. */
ndfc_value *store_next_untold(store *store, const char *plugin);

#endif
