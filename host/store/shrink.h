/* Gives free pages back to the file system, a few at a time, with SQLite's incremental vacuum. Each
 * piece is part of an ordinary transaction, so a kill loses nothing. */
#ifndef HOST_STORE_SHRINK_H
#define HOST_STORE_SHRINK_H

#include "store/store.h"

/* It takes effect on an empty file, or with the next VACUUM. */
#define SHRINK_PREPARATION "PRAGMA auto_vacuum = INCREMENTAL"

bool shrink_is_possible(store *store);

/* Whether more is free than the coming hours would fill anyway: a tenth of the file, and 1 MiB.
 * Also true if an earlier shrinking has yet to reach the disk. */
bool shrink_is_worthwhile(store *store);

/* Does the next piece, and returns whether there is more. */
bool shrink_piece(store *store);

#endif
