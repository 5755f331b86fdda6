/* Writes the pages of a commit to SQLite's log in a few system calls. SQLite itself makes two for
 * each page, and a turn changes some thirty. */
#ifndef HOST_STORE_LOG_WRITES_H
#define HOST_STORE_LOG_WRITES_H

#include <sqlite3.h>

/* Call these around COMMIT and nothing else, and only if the database has a log. All is written
 * before the commit counts as made, and a write that fails makes the commit fail, as it would
 * without them. */
typedef struct log_writes log_writes;
log_writes *log_writes_gather(sqlite3 *database);
void log_writes_end(log_writes *writes); /* accepts NULL */

#endif
