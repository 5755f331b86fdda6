#include "store/holds.h"

#include <string.h>

#include "proto/fields.h"
#include "store/sql.h"

/* The triggers in tables.c use these words too. */
static const char *const holder_names[] = {
    [HOLDER_JOB] = "job",
    [HOLDER_REPLY] = "reply",
    [HOLDER_TURN] = "turn",
};

void store_hold_blob(store *store, holder holder, int64_t id, int64_t blob)
{
    sql_write(store, "INSERT OR IGNORE INTO holds VALUES (?, ?, ?)",
              WITH(TEXT(holder_names[holder]), NUMBER(id), NUMBER(blob)));
}

void store_hold(store *store, holder holder, int64_t id, const ndfc_value *attachments)
{
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        store_hold_blob(store, holder, id, outgoing_attachment_ref(ndfc_at(attachments, i)));
}

void store_release(store *store, holder holder, int64_t id)
{
    sql_write(store, "DELETE FROM holds WHERE holder = ? AND id = ?",
              WITH(TEXT(holder_names[holder]), NUMBER(id)));
}

/* In msgpack, bytes start with one of three marks and then their length, in 1, 2 or 4 bytes. */
enum {
    BIN_8 = 0xc4,
    BIN_32 = 0xc6,
    LONGEST_PREFIX = 5,
};

file_head store_file_head(store *store, int64_t ref)
{
    file_head head = {0};
    unsigned char start[LONGEST_PREFIX + sizeof head.bytes] = {0};
    size_t size =
        (size_t)sql_number(store, "SELECT length(body) FROM blobs WHERE id = ?", WITH(NUMBER(ref)));
    sqlite3_blob *blob = NULL;
    if (size && sqlite3_blob_open(store->database, "main", "blobs", "body", ref, 0, &blob) == 0)
        sqlite3_blob_read(blob, start, (int)(size < sizeof start ? size : sizeof start), 0);
    sqlite3_blob_close(blob);
    if (start[0] < BIN_8 || start[0] > BIN_32)
        return head;
    size_t prefix = 1 + ((size_t)1 << (start[0] - BIN_8));
    head.size = size > prefix ? size - prefix : 0;
    memcpy(head.bytes, start + prefix, sizeof head.bytes);
    return head;
}
