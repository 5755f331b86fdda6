/* Keeps the host's shelves in step with the folders of knowledge. */
#ifndef PLUGINS_MEMORY_SYNC_H
#define PLUGINS_MEMORY_SYNC_H

#include <ndfc.h>

#define SYNC_SHELF_PREFIX "memory:"

/* `folders` maps each shelf's name to its folder's path. Any other shelf with the prefix is
 * emptied. Call this once. It takes the plugin's stop function. */
void sync_start(ndfc_plugin *plugin, const ndfc_value *folders, int64_t pause_ms);

#endif
