#include "store/people.h"

#include "store/sql.h"

#define SELECT_PEOPLE "SELECT sender, number, name, time FROM people WHERE conversation = ?"

ndfc_value *store_person(store *store, int64_t conversation, const char *sender)
{
    return sql_row(store, SELECT_PEOPLE " AND sender = ?",
                   WITH(NUMBER(conversation), TEXT(sender)));
}

ndfc_value *store_person_numbered(store *store, int64_t conversation, int64_t number)
{
    return sql_row(store, SELECT_PEOPLE " AND number = ? AND sender != char(31) || number",
                   WITH(NUMBER(conversation), NUMBER(number)));
}

void store_set_person(store *store, int64_t conversation, const char *sender, const char *name)
{
    sql_write(store,
              "INSERT INTO people SELECT ?1, ?2, coalesce(max(number), 0) + 1, ?3, ?4 FROM people"
              " WHERE conversation = ?1 ON CONFLICT DO UPDATE SET name = ?3, time = ?4",
              WITH(NUMBER(conversation), TEXT(sender), TEXT(name), NOW(store)));
}

void store_copy_numbers(store *to, int64_t conversation, store *source, int64_t source_id)
{
    if (!sql_number(source, "SELECT 1 FROM sqlite_schema WHERE name = 'people'", NULL))
        return; /* The file is of version 1. */
    ndfc_value *rows = sql_rows(source, SELECT_PEOPLE, WITH(NUMBER(source_id)));
    for (size_t i = 0; i < ndfc_count(rows); i++)
        sql_write(to, "INSERT INTO people VALUES (?, ?, ?, '', 0)",
                  WITH(NUMBER(conversation), TEXT(ndfc_get_text(ndfc_at(rows, i), "sender")),
                       NUMBER(ndfc_get_int(ndfc_at(rows, i), "number"))));
    ndfc_free(rows);
}
