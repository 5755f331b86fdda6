#include "store/documents.h"

#include <inttypes.h>
#include <stdlib.h>

#include "store/sql.h"

int64_t store_find_shelf(store *store, const document_key *key)
{
    return sql_number(store, "SELECT id FROM shelves WHERE conversation = ? AND name = ?",
                      WITH(NUMBER(key->conversation), TEXT(key->shelf)));
}

static ndfc_value *stored_parts(store *store, int64_t shelf, const char *name)
{
    return sql_rows(store,
                    "SELECT sender, text FROM documents INDEXED BY documents_by_name"
                    " WHERE shelf = ? AND name = ? ORDER BY id",
                    WITH(NUMBER(shelf), TEXT(name)));
}

static bool is_unchanged(const ndfc_value *rows, const ndfc_value *parts, const char *sender)
{
    bool is_same = ndfc_count(rows) == ndfc_count(parts);
    for (size_t i = 0; is_same && i < ndfc_count(rows); i++)
        is_same = ndfc_is(ndfc_at(rows, i), "sender", sender) &&
                  ndfc_is(ndfc_at(rows, i), "text", ndfc_as_text(ndfc_at(parts, i)));
    return is_same;
}

static void replace(store *store, int64_t shelf, const char *name, const ndfc_value *parts,
                    const char *sender)
{
    sql_write(store, "DELETE FROM documents WHERE shelf = ? AND name = ?",
              WITH(NUMBER(shelf), TEXT(name)));
    for (size_t i = 0; i < ndfc_count(parts); i++)
        sql_write(store,
                  "INSERT INTO documents (shelf, name, sender, time, text) VALUES (?, ?, ?, ?, ?)",
                  WITH(NUMBER(shelf), TEXT(name), TEXT(sender), NOW(store),
                       TEXT(ndfc_as_text(ndfc_at(parts, i)))));
    sql_write(store,
              "DELETE FROM shelves WHERE id = ?1"
              " AND NOT EXISTS (SELECT 1 FROM documents WHERE shelf = ?1)",
              WITH(NUMBER(shelf)));
}

void store_save_document(store *store, const document_key *key, const ndfc_value *parts,
                         const char *sender)
{
    int64_t shelf = store_find_shelf(store, key);
    if (!shelf && ndfc_count(parts))
        shelf = sql_insert(store, "INSERT INTO shelves (conversation, name) VALUES (?, ?)",
                           WITH(NUMBER(key->conversation), TEXT(key->shelf)));
    ndfc_value *rows = stored_parts(store, shelf, key->name);
    if (!sender)
        sender = ndfc_get_text(ndfc_at(rows, 0), "sender");
    if (!is_unchanged(rows, parts, sender))
        replace(store, shelf, key->name, parts, sender);
    ndfc_free(rows);
}

#define WHOLE_TEXT(shelf, name)                                            \
    "SELECT group_concat(text, char(10)) FROM (SELECT text FROM documents" \
    " INDEXED BY documents_by_name WHERE shelf = " shelf " AND name = " name " ORDER BY id)"

char *store_document_text(store *store, const document_key *key)
{
    ndfc_value *text = sql_row(store, WHOLE_TEXT("?", "?"),
                               WITH(NUMBER(store_find_shelf(store, key)), TEXT(key->name)));
    char *copy = ndfc_strdup(ndfc_as_text(text));
    ndfc_free(text);
    return copy;
}

ndfc_value *store_document_holding(store *store, const document_key *key, const char *text)
{
    return sql_row(store, "SELECT name FROM documents WHERE shelf = ? AND text = ? LIMIT 1",
                   WITH(NUMBER(store_find_shelf(store, key)), TEXT(text)));
}

/* It goes by the next row's id, so the name of a deleted note is not given to another. */
char *store_new_document_name(store *store, const document_key *key)
{
    int64_t shelf = store_find_shelf(store, key);
    int64_t number =
        sql_number(store, "SELECT seq FROM sqlite_sequence WHERE name = 'documents'", NULL);
    char *name = NULL;
    do {
        free(name);
        name = ndfc_format("%" PRId64, ++number);
    } while (sql_number(store, "SELECT 1 FROM documents WHERE shelf = ? AND name = ?",
                        WITH(NUMBER(shelf), TEXT(name))));
    return name;
}

int64_t store_count_other_parts(store *store, const document_key *key)
{
    return sql_number(store, "SELECT count(*) FROM documents WHERE shelf = ? AND name != ?",
                      WITH(NUMBER(store_find_shelf(store, key)), TEXT(key->name)));
}

void store_delete_notes(store *store, int64_t conversation)
{
    int64_t shelf = store_find_shelf(store, &(document_key){conversation, ""});
    sql_write(store, "DELETE FROM documents WHERE shelf = ?", WITH(NUMBER(shelf)));
    sql_write(store, "DELETE FROM shelves WHERE id = ?", WITH(NUMBER(shelf)));
}

bool store_has_documents(store *store)
{
    return sql_number(store, "SELECT 1 FROM sqlite_schema WHERE name = 'documents'", NULL);
}

#define LIST_DOCUMENTS(condition)                                                               \
    "SELECT d.id, (SELECT stream FROM conversations c WHERE c.id = s.conversation)"             \
    "  AS stream_id, nullif(s.name, '') AS shelf, d.name, text, time / 1000.0 AS time,"         \
    "  nullif(sender, '') AS sender_id FROM documents d CROSS JOIN shelves s ON s.id = d.shelf" \
    " WHERE " condition " AND d.id > ?2 AND NOT (?3 AND EXISTS (SELECT 1 FROM documents"        \
    "  WHERE shelf = d.shelf AND name = d.name AND id < d.id)) ORDER BY d.id LIMIT ?4"

static const char *listing_for(const document_filter *filter)
{
    if (filter->stream)
        return LIST_DOCUMENTS("d.shelf = (SELECT id FROM shelves WHERE name = '' AND"
                              " conversation = (SELECT id FROM conversations WHERE stream = ?1))");
    if (!filter->shelf)
        return LIST_DOCUMENTS("s.conversation != 0");
    if (filter->is_prefix)
        return LIST_DOCUMENTS("s.conversation = 0 AND instr(s.name, ?1) = 1");
    return LIST_DOCUMENTS(
        "d.shelf = (SELECT id FROM shelves WHERE conversation = 0 AND name = ?1)");
}

ndfc_value *store_list_documents(store *store, const document_filter *filter)
{
    if (!store_has_documents(store))
        return ndfc_list();
    return sql_rows(store, listing_for(filter),
                    WITH(TEXT(filter->stream ? filter->stream : filter->shelf),
                         NUMBER(filter->after), NUMBER(filter->first_parts),
                         NUMBER(filter->limit)));
}

/* A matching part of each note. CROSS JOIN makes it pass over the shelves of knowledge. */
#define MATCHING_NOTES                                                                    \
    "SELECT max(d.id) FROM conversations c"                                               \
    " CROSS JOIN shelves s ON s.conversation = c.id"                                      \
    " CROSS JOIN documents d INDEXED BY documents_by_name ON d.shelf = s.id"              \
    " WHERE (?1 IS NULL OR stream = ?1) AND (?2 IS NULL OR instr(stream, ?2 || ':') = 1)" \
    " AND (?3 IS NULL OR sender = ?3) AND (?4 IS NULL OR instr(fold(text), fold(?4)))"    \
    " GROUP BY d.shelf, d.name"

/* An edit gives a note new rows. Its name is the number that it began with, and keeps its place. */
#define NEWEST_FIRST(note) \
    " ORDER BY CAST(" note ".name AS INTEGER) DESC, " note ".name, " note ".shelf"

int64_t store_count_notes(store *store, const store_filter *filter)
{
    return sql_number(store, "SELECT count(*) FROM (" MATCHING_NOTES ")",
                      WITH(TEXT(filter->stream), TEXT(filter->platform), TEXT(filter->sender),
                           TEXT(filter->find)));
}

ndfc_value *store_list_notes(store *store, const store_filter *filter)
{
    /* clang-format off */
    static const char sql[] =
        "SELECT stream AS stream_id, n.name, nullif(sender, '') AS sender_id,"
        "  n.time / 1000.0 AS time, (" WHOLE_TEXT("n.shelf", "n.name") ") AS text"
        " FROM documents n CROSS JOIN shelves s ON s.id = n.shelf"
        " CROSS JOIN conversations c ON c.id = s.conversation"
        " WHERE n.id IN (" MATCHING_NOTES NEWEST_FIRST("d") " LIMIT ?5 OFFSET ?6)"
        NEWEST_FIRST("n");
    /* clang-format on */
    return sql_rows(store, sql,
                    WITH(TEXT(filter->stream), TEXT(filter->platform), TEXT(filter->sender),
                         TEXT(filter->find), NUMBER(filter->limit), NUMBER(filter->offset)));
}
