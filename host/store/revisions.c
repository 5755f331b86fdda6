#include "store/revisions.h"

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

ndfc_value *store_next_revision(store *store, int64_t conversation, int64_t after)
{
    if (!sql_number(store, "SELECT 1 FROM sqlite_schema WHERE name = 'revisions'", NULL))
        return NULL; /* The file is of version 1. */
    return sql_first_take(sql_marked_rows(store,
                                          "SELECT id, seq, turn, change FROM revisions"
                                          " WHERE +conversation = ? AND id > ? ORDER BY id LIMIT 1",
                                          WITH(NUMBER(conversation), NUMBER(after))));
}
