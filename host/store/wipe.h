/* Makes deleted rows leave the disk, with no need to rewrite the file.
 *
 * A deleted row can survive in three places. `secure_delete` zeroes the row itself, and pages that
 * become free. It misses the old copies that SQLite leaves in a page's unused middle when it moves
 * rows between pages, so that part is zeroed whenever a page is written to the database file. The
 * log holds earlier versions of whole pages, and store_wipe_log empties it. */
#ifndef HOST_STORE_WIPE_H
#define HOST_STORE_WIPE_H

#include "store/store.h"

/* A saved value marks a file that was written without this care: a backup, or one from the first
 * release. */
#define STORE_UNWIPED_KEY "host:unwiped"

/* The name of the SQLite VFS that zeroes. The first call must be on the loop thread. */
const char *wipe_vfs(void);

/* Rewrites a file that has the mark or cannot shrink, once. A failure is logged, and leaves the
 * mark. */
void wipe_old_file(store *store);

/* Commits, copies the log into the file and empties it. False if a reader or a failure is in the
 * way. It waits for the disk, so let store_checkpoint do most of the copying first. */
bool store_wipe_log(store *store);

#endif
