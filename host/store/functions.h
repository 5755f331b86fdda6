/* The functions that the store's SQL has beyond SQLite's own:
 *
 *     fold(TEXT)           the text in one letter case and one width, as ndfc_text_fold gives it
 *     text_of(BLOB, KEY)   that text of a stored map; '' if it has none or cannot be decoded */
#ifndef HOST_STORE_FUNCTIONS_H
#define HOST_STORE_FUNCTIONS_H

#include <sqlite3.h>
#include <stdbool.h>

bool functions_add(sqlite3 *database);

#endif
