/* The part of the step to store version 2 that has to read msgpack. Like the step's SQL, it spells
 * out the names that it needs, so that later changes to the host cannot alter it. */
#ifndef HOST_STORE_VERSION_2_H
#define HOST_STORE_VERSION_2_H

#include "store/migrate.h"

bool version_2_rewrite(sqlite3 *database, ndfc_error *error);

#endif
