/* One host for each state folder. */
#ifndef HOST_DAEMON_LOCK_H
#define HOST_DAEMON_LOCK_H

#include <ndfc/memory.h>

/* Makes the folder if need be, makes it private, and locks it. Gives a descriptor, or -1. The lock
 * goes with the descriptor, so however a host ends there is nothing to clean up. */
int lock_state_dir(const char *folder, ndfc_error *error);

#endif
