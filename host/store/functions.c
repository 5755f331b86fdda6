#include "store/functions.h"

#include <stdlib.h>

#include <ndfc/text.h>

#include "proto/codec.h"

static void fold(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *text = (const char *)sqlite3_value_text(arguments[0]);
    if (text)
        sqlite3_result_text(call, ndfc_text_fold(text), -1, free);
}

static void text_of(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const void *data = sqlite3_value_blob(arguments[0]);
    const char *key = (const char *)sqlite3_value_text(arguments[1]);
    ndfc_value *map = NULL;
    codec_decode_stored(data, (size_t)sqlite3_value_bytes(arguments[0]), &map);
    sqlite3_result_text(call, ndfc_get_text(map, key), -1, SQLITE_TRANSIENT);
    ndfc_free(map);
}

bool functions_add(sqlite3 *database)
{
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    return !sqlite3_create_function(database, "fold", 1, flags, NULL, fold, NULL, NULL) &&
           !sqlite3_create_function(database, "text_of", 2, flags, NULL, text_of, NULL, NULL);
}
