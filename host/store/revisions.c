#include "store/revisions.h"

#include "proto/fields.h"
#include "store/sql.h"

void store_add_revision(store *store, int64_t conversation, int64_t seq, int64_t turn,
                        const ndfc_value *change)
{
    sql_write(store, "INSERT INTO revisions (conversation, seq, turn, change) VALUES (?, ?, ?, ?)",
              WITH(NUMBER(conversation), NUMBER(seq), NUMBER(turn), VALUE(change)));
}

ndfc_value *store_changes_to(store *store, int64_t seq)
{
    return sql_intact_rows(store, "SELECT change FROM revisions WHERE seq = ? ORDER BY id",
                           WITH(NUMBER(seq)));
}

ndfc_value *store_revised_seqs(store *store, int64_t conversation, int64_t after, int64_t last,
                               int64_t limit)
{
    return sql_rows(store,
                    "SELECT DISTINCT seq FROM revisions INDEXED BY revisions_by_turn"
                    " WHERE conversation = ? AND turn > ? AND turn <= ? ORDER BY turn DESC LIMIT ?",
                    WITH(NUMBER(conversation), NUMBER(after), NUMBER(last), NUMBER(limit)));
}

bool store_is_revised_after(store *store, int64_t conversation, int64_t turn)
{
    return sql_number(store, "SELECT 1 FROM revisions WHERE conversation = ? AND turn > ? LIMIT 1",
                      WITH(NUMBER(conversation), NUMBER(turn)));
}

ndfc_value *store_next_revision(store *store, int64_t conversation, int64_t after)
{
    if (!sql_number(store, "SELECT 1 FROM sqlite_schema WHERE name = 'revisions'", NULL))
        return NULL; /* The file is of version 1. */
    return sql_first_take(sql_marked_rows(store,
                                          "SELECT id, seq, turn, change FROM revisions"
                                          " WHERE +conversation = ? AND id > ? ORDER BY id LIMIT 1",
                                          WITH(NUMBER(conversation), NUMBER(after))));
}

int64_t store_last_revision(store *store)
{
    return sql_number(store, "SELECT max(id) FROM revisions", NULL);
}

ndfc_value *store_message_as_of(store *store, int64_t seq, int64_t revision)
{
    ndfc_value *row =
        sql_intact_row(store,
                       "SELECT stream AS stream_id, body, (SELECT change FROM revisions"
                       "  WHERE seq = ?1 AND id > ?2 ORDER BY id LIMIT 1) AS change"
                       " FROM messages JOIN conversations c ON c.id = conversation"
                       " WHERE seq = ?1",
                       WITH(NUMBER(seq), NUMBER(revision)));
    if (!row)
        return NULL;
    ndfc_value *message = ndfc_copy(ndfc_get(row, "body"));
    const ndfc_value *earlier = ndfc_get(ndfc_get(row, "change"), REVISION_WAS_KEY);
    if (earlier)
        ndfc_set(message, FIELD_TEXT, earlier);
    ndfc_value *found = NDFC_MAP({FIELD_STREAM_ID, ndfc_share(ndfc_get(row, FIELD_STREAM_ID))},
                                 {FIELD_MESSAGE, message}, {"seq", ndfc_int(seq)});
    ndfc_free(row);
    return found;
}
