#include "store/holds.h"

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
