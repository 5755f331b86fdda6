#include "store/erasure.h"

#include <stdlib.h>

#include "store/erasure_parts.h"
#include "store/messages.h"
#include "store/sql.h"

int64_t store_add_erasure(store *store, const char *platform, const char *sender)
{
    /* The oldest erasure may be under way, and would miss what the person has written since. */
    int64_t waiting = sql_number(store,
                                 "SELECT id FROM erasures WHERE platform = ? AND sender = ?"
                                 " AND id > (SELECT min(id) FROM erasures)",
                                 WITH(TEXT(platform), TEXT(sender)));
    return waiting ? waiting
                   : sql_insert(store, "INSERT INTO erasures (platform, sender) VALUES (?, ?)",
                                WITH(TEXT(platform), TEXT(sender)));
}

bool store_is_being_erased(store *store, const char *stream, const char *sender)
{
    return sql_number(store,
                      "SELECT 1 FROM erasures WHERE instr(?, platform || ':') = 1 AND sender = ?",
                      WITH(TEXT(stream), TEXT(sender)));
}

void store_note_reader(store *store, const char *source, const char *reader)
{
    sql_write(store,
              "INSERT OR IGNORE INTO readers SELECT s.id, r.id, ?3"
              " FROM conversations s, conversations r WHERE s.stream = ?1 AND r.stream = ?2",
              WITH(TEXT(source), TEXT(reader), NOW(store)));
}

erasure *erasure_open(store *store, erasure_files files)
{
    ndfc_value *row = sql_row(store, "SELECT * FROM erasures ORDER BY id LIMIT 1", NULL);
    if (!row)
        return NULL;
    erasure *erasure = ndfc_alloc(sizeof *erasure);
    *erasure = (struct erasure){
        .store = store,
        .files = files,
        .id = ndfc_get_int(row, "id"),
        .platform = ndfc_strdup(ndfc_get_text(row, "platform")),
        .sender = ndfc_share(ndfc_get(row, "sender")),
        .removed = NDFC_MAP({"conversations", ndfc_int(0)}, {"quotes", ndfc_int(0)}),
        .search_seq = store_last_seq(store),
        .has_gaps = sql_number(store,
                               "SELECT (SELECT min(seq) FROM messages) IS NOT 1"
                               " FROM sqlite_sequence WHERE name = 'messages'",
                               NULL),
    };
    for (const erasure_part *part = erasure_parts; part->table; part++)
        if (part->counted)
            ndfc_set_take(erasure->removed, part->counted, ndfc_int(0));
    ndfc_set_all(erasure->removed, ndfc_get(row, "removed"));
    ndfc_free(row);
    store->is_erasing = true;
    return erasure;
}

void erasure_free(erasure *erasure)
{
    if (!erasure)
        return;
    free(erasure->platform);
    ndfc_free(erasure->sender);
    ndfc_free(erasure->set_aside);
    ndfc_free(erasure->removed);
    free(erasure);
}

void erasure_count(erasure *erasure, const char *name, int64_t count)
{
    if (!name || !count)
        return;
    ndfc_set_take(erasure->removed, name, ndfc_int(ndfc_get_int(erasure->removed, name) + count));
    sql_write(erasure->store, "UPDATE erasures SET removed = ? WHERE id = ?",
              WITH(VALUE(erasure->removed), NUMBER(erasure->id)));
}

/* Returns whether the part has more. */
static bool do_piece(erasure *erasure, const erasure_part *part)
{
    const sql_argument *arguments =
        WITH(NUMBER(erasure->last_key), NUMBER(erasure->conversation), VALUE(erasure->sender),
             TEXT(ndfc_as_text(erasure->sender)), NUMBER(erasure->since_ms),
             NUMBER(erasure->first_seq), TEXT(erasure->platform), NUMBER(erasure->is_whole));
    if (!part->sql || !part->act) {
        int64_t changed = part->sql ? sql_write(erasure->store, part->sql, arguments) : 0;
        erasure_count(erasure, part->counted, part->act ? part->act(erasure, NULL) : changed);
        return changed;
    }
    ndfc_value *rows = sql_marked_rows(erasure->store, part->sql, arguments);
    int64_t removed = 0;
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        const ndfc_value *row = ndfc_at(rows, i);
        if (ndfc_get(row, "body") || ndfc_has(row, "damaged"))
            removed += part->act(erasure, row);
    }
    erasure_count(erasure, part->counted, removed);
    erasure->last_key = ndfc_get_int(ndfc_last(rows), "key");
    ndfc_free(rows);
    return erasure->last_key;
}

bool erasure_advance(erasure *erasure)
{
    if (store_pause_for_checkpoint(erasure->store, STORE_CHECKPOINTS))
        return true;
    while (erasure_parts[erasure->part].table &&
           erasure_parts[erasure->part].phase != erasure->phase)
        erasure->part++;
    const erasure_part *part = &erasure_parts[erasure->part];
    if (!part->table)
        return false;
    erasure->part += !do_piece(erasure, part);
    store_hurry(erasure->store); /* Otherwise several pieces would add up to one long commit. */
    return true;
}

static ndfc_value *next_of_theirs(const erasure *erasure)
{
    return sql_row(erasure->store,
                   "SELECT id, stream, since, first_seq, chat_type = 'private' AND"
                   "  (is_whole OR substr(stream, -length(?2) - 1) = ':' || ?2) AS is_whole"
                   " FROM erasing CROSS JOIN conversations ON id = item"
                   " WHERE kind = 'conversation' AND item > ?1 ORDER BY item LIMIT 1",
                   WITH(NUMBER(erasure->conversation), TEXT(ndfc_as_text(erasure->sender))));
}

/* Readers come last, when their searches can no longer bring back anything of the person. */
static ndfc_value *next_reader(const erasure *erasure)
{
    return sql_row(erasure->store,
                   "SELECT id, stream, min(max(since, r.time)) AS since, ?2 AS first_seq"
                   " FROM erasing CROSS JOIN readers r ON source = item"
                   " CROSS JOIN conversations ON id = reader"
                   " WHERE kind = 'conversation' AND reader > ?1 GROUP BY id ORDER BY id LIMIT 1",
                   WITH(NUMBER(erasure->conversation), NUMBER(store_last_seq(erasure->store))));
}

/* Gives the person's own conversations, and then their readers. A reader may be on another
 * platform, where the same id is somebody else's. So for readers the sender is replaced by an id
 * that matches nobody, and they lose only their context and the details of their traces. */
static ndfc_value *next_conversation(erasure *erasure)
{
    ndfc_value *row = erasure->set_aside ? NULL : next_of_theirs(erasure);
    if (row)
        return row;
    if (!erasure->set_aside) {
        erasure->set_aside = erasure->sender;
        erasure->sender = ndfc_text("\x1fnobody");
        erasure->conversation = 0;
    }
    row = next_reader(erasure);
    if (!row) {
        ndfc_replace_take(&erasure->sender, erasure->set_aside);
        erasure->set_aside = NULL;
    }
    return row;
}

char *erasure_next_conversation(erasure *erasure)
{
    store *store = erasure->store;
    ndfc_value *row = next_conversation(erasure);
    erasure->phase = row ? ERASURE_CONVERSATION : ERASURE_REST;
    erasure->part = 0;
    erasure->conversation = ndfc_get_int(row, "id");
    erasure->since_ms = ndfc_get_int(row, "since");
    erasure->first_seq = ndfc_get_int(row, "first_seq");
    erasure->last_seq = store_last_seq(store);
    erasure->is_whole = ndfc_get_int(row, "is_whole");
    erasure->kept_job = 0;
    if (!erasure->set_aside)
        sql_write(store, "UPDATE erasing SET is_whole = ? WHERE kind = 'conversation' AND item = ?",
                  WITH(NUMBER(erasure->is_whole), NUMBER(erasure->conversation)));
    char *stream = row ? ndfc_strdup(ndfc_get_text(row, "stream")) : NULL;
    ndfc_free(row);
    return stream;
}

void erasure_finish(erasure *erasure)
{
    if (erasure->files.erased)
        erasure->files.erased(erasure->files.context);
    sql_write(erasure->store, "DELETE FROM erasures WHERE id = ?", WITH(NUMBER(erasure->id)));
    erasure->store->is_erasing = false;
}
