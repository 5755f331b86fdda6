/* What erasure needs of the state folder. */
#ifndef HOST_DAEMON_ERASE_H
#define HOST_DAEMON_ERASE_H

#include "chat/chat.h"

typedef struct state_folder {
    const char *path;
    store *store;
} state_folder;

/* For chat_setup: clears what `ndfc-host chat` has written in the folder, which is borrowed. */
erasure_files erase_files_in(state_folder *folder);

/* Runs the method `erase` while no host is running. It locks the folder, and starts no plugin and
 * no turn. */
ndfc_value *erase_without_host(const char *folder, const config *config, const ndfc_value *params,
                               ndfc_error *error);

#endif
