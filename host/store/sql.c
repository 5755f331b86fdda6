#include "store/sql.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <uthash.h>

#include "base/log.h"
#include "proto/codec.h"

/* What becomes of a row with a value that cannot be decoded. */
typedef enum damage_policy {
    DAMAGE_FAILS,
    DAMAGE_IS_MARKED,
    DAMAGE_IS_SKIPPED,
} damage_policy;

enum {
    KEPT_SCRATCH_SIZE = 32 * 1024
};

typedef struct statement {
    const char *sql;
    sqlite3_stmt *prepared;
    UT_hash_handle hh;
} statement;

static sqlite3_stmt *prepare(store *store, const char *sql)
{
    statement *known = NULL;
    HASH_FIND_PTR(store->statements, &sql, known);
    if (known)
        return known->prepared;
    sqlite3_stmt *prepared = NULL;
    if (sqlite3_prepare_v3(store->database, sql, -1, SQLITE_PREPARE_PERSISTENT, &prepared, NULL)) {
        store_spoil(store, store_explain(store->database));
        return NULL;
    }
    known = ndfc_alloc(sizeof *known);
    *known = (statement){.sql = sql, .prepared = prepared};
    HASH_ADD_PTR(store->statements, sql, known);
    return prepared;
}

static void empty_scratch(store *store, int count, size_t kept_size)
{
    for (ndfc_buffer *each = store->scratch; each < store->scratch + count; each++) {
        each->size = 0;
        if (each->capacity > kept_size) {
            free(each->data);
            *each = (ndfc_buffer){0};
        }
    }
}

void sql_forget_statements(store *store)
{
    empty_scratch(store, SQL_MOST_ARGUMENTS, 0);
    statement *each = store->statements;
    HASH_CLEAR(hh, store->statements);
    while (each) {
        statement *next = each->hh.next;
        sqlite3_finalize(each->prepared);
        free(each);
        each = next;
    }
}

static void bind_argument(sqlite3_stmt *prepared, int place, const sql_argument *argument,
                          ndfc_buffer *scratch)
{
    switch (argument->kind) {
    case SQL_NULL:
        break;
    case SQL_NUMBER:
        sqlite3_bind_int64(prepared, place, argument->number);
        break;
    case SQL_REAL:
        sqlite3_bind_double(prepared, place, argument->real);
        break;
    case SQL_TEXT:
        sqlite3_bind_text(prepared, place, argument->text, -1, SQLITE_STATIC);
        break;
    case SQL_VALUE:
        if (!argument->value)
            break;
        codec_encode(argument->value, scratch);
        sqlite3_bind_blob64(prepared, place, scratch->data, scratch->size, SQLITE_STATIC);
        break;
    }
}

static ndfc_value *read_column(sqlite3_stmt *prepared, int column, bool *damaged)
{
    ndfc_value *value = NULL;
    switch (sqlite3_column_type(prepared, column)) {
    case SQLITE_INTEGER:
        return ndfc_int(sqlite3_column_int64(prepared, column));
    case SQLITE_FLOAT:
        return ndfc_float(sqlite3_column_double(prepared, column));
    case SQLITE_TEXT:
        return ndfc_text((const char *)sqlite3_column_text(prepared, column));
    case SQLITE_BLOB: {
        const void *data = sqlite3_column_blob(prepared, column);
        if (!codec_decode_stored(data, (size_t)sqlite3_column_bytes(prepared, column), &value))
            *damaged = true;
        return value;
    }
    default:
        return NULL;
    }
}

static ndfc_value *read_row(sqlite3_stmt *prepared, bool *damaged)
{
    int columns = sqlite3_column_count(prepared);
    if (columns == 1)
        return read_column(prepared, 0, damaged);
    ndfc_value *row = ndfc_map_sized((size_t)columns);
    for (int column = 0; column < columns; column++) {
        const char *name = sqlite3_column_name(prepared, column);
        ndfc_append_take(row, name, strlen(name), read_column(prepared, column, damaged));
    }
    if (*damaged)
        ndfc_set_take(row, "damaged", ndfc_bool(true));
    return row;
}

static void collect_row(store *store, sqlite3_stmt *prepared, damage_policy policy,
                        ndfc_value *rows)
{
    bool damaged = false;
    ndfc_value *row = read_row(prepared, &damaged);
    if (damaged && policy == DAMAGE_FAILS)
        store_spoil(store, store_damage);
    if (!damaged || policy != DAMAGE_IS_SKIPPED) {
        ndfc_push_take(rows, row);
        return;
    }
    ndfc_free(row);
    if (!store->has_skipped_record && store->role != STORE_BACKGROUND)
        log_warning("the database %s holds a damaged record, which is left out", store->path);
    store->has_skipped_record = true;
}

static sqlite3_stmt *begin(store *store, const char *sql, const sql_argument *arguments)
{
    sqlite3_stmt *prepared = prepare(store, sql);
    int count = prepared && arguments ? sqlite3_bind_parameter_count(prepared) : 0;
    assert(count <= SQL_MOST_ARGUMENTS);
    for (int i = 0; i < count; i++)
        bind_argument(prepared, i + 1, &arguments[i], &store->scratch[i]);
    return prepared;
}

static bool end(store *store, sqlite3_stmt *prepared, int status)
{
    if (status != SQLITE_DONE)
        store_spoil(store, store_explain(store->database));
    sqlite3_reset(prepared);
    sqlite3_clear_bindings(prepared);
    empty_scratch(store, sqlite3_bind_parameter_count(prepared), KEPT_SCRATCH_SIZE);
    return status == SQLITE_DONE;
}

static bool run(store *store, const char *sql, const sql_argument *arguments, damage_policy policy,
                ndfc_value *rows)
{
    sqlite3_stmt *prepared = begin(store, sql, arguments);
    if (!prepared)
        return false;
    int status = sqlite3_step(prepared);
    for (; status == SQLITE_ROW; status = sqlite3_step(prepared))
        if (rows)
            collect_row(store, prepared, policy, rows);
    return end(store, prepared, status);
}

void sql_visit(store *store, const char *sql, const sql_argument *arguments, sql_visitor *visit,
               void *context)
{
    sqlite3_stmt *prepared = begin(store, sql, arguments);
    if (!prepared)
        return;
    int status = sqlite3_step(prepared);
    while (status == SQLITE_ROW) {
        bool damaged = false;
        ndfc_value *row = read_row(prepared, &damaged);
        status = visit(context, row) ? sqlite3_step(prepared) : SQLITE_DONE;
        ndfc_free(row);
    }
    end(store, prepared, status);
}

int64_t sql_write(store *store, const char *sql, const sql_argument *arguments)
{
    store_begin(store);
    /* SQLite may have rolled back by itself, and would then commit each statement on its own. */
    if (store->failure || !run(store, sql, arguments, DAMAGE_FAILS, NULL))
        return 0;
    return sqlite3_changes64(store->database);
}

int64_t sql_insert(store *store, const char *sql, const sql_argument *arguments)
{
    return sql_write(store, sql, arguments) ? sqlite3_last_insert_rowid(store->database) : 0;
}

static ndfc_value *select_rows(store *store, const char *sql, const sql_argument *arguments,
                               damage_policy policy)
{
    ndfc_value *rows = ndfc_list();
    run(store, sql, arguments, policy, rows);
    return rows;
}

ndfc_value *sql_rows(store *store, const char *sql, const sql_argument *arguments)
{
    return select_rows(store, sql, arguments, DAMAGE_FAILS);
}

ndfc_value *sql_marked_rows(store *store, const char *sql, const sql_argument *arguments)
{
    return select_rows(store, sql, arguments, DAMAGE_IS_MARKED);
}

ndfc_value *sql_intact_rows(store *store, const char *sql, const sql_argument *arguments)
{
    return select_rows(store, sql, arguments, DAMAGE_IS_SKIPPED);
}

ndfc_value *sql_first_take(ndfc_value *rows)
{
    ndfc_value *row = ndfc_share(ndfc_at(rows, 0));
    ndfc_free(rows);
    return row;
}

ndfc_value *sql_row(store *store, const char *sql, const sql_argument *arguments)
{
    return sql_first_take(sql_rows(store, sql, arguments));
}

ndfc_value *sql_intact_row(store *store, const char *sql, const sql_argument *arguments)
{
    return sql_first_take(sql_intact_rows(store, sql, arguments));
}

int64_t sql_number(store *store, const char *sql, const sql_argument *arguments)
{
    ndfc_value *row = sql_row(store, sql, arguments);
    int64_t number = ndfc_as_int(row);
    ndfc_free(row);
    return number;
}
