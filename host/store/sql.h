/* Running SQL, for the files of this folder. A statement is prepared once and found again by the
 * address of its text, which must be a literal. A BLOB holds one msgpack value.
 *
 * Frequent statements say OR FAIL. Any failure rolls the whole transaction back, so SQLite need not
 * copy the pages that they change in order to undo them alone. */
#ifndef HOST_STORE_SQL_H
#define HOST_STORE_SQL_H

#include <ndfc/text.h>
#include <sqlite3.h>

#include "store/background.h"

enum {
    STORE_CACHE_SLOTS = 32,
    SQL_MOST_ARGUMENTS = 8,
    STORE_BUSY_WAIT_MS = 200, /* another program, such as the sqlite3 shell, may hold the lock */
};

/* The states of the messages that a search may find. */
#define STORE_READABLE_STATES "('new', 'unread', 'history')"

struct store_waiter {
    store_settled *settled;
    void *context;
    ndfc_value *params; /* of a background query */
    store_waiter **list;
    store_waiter *prev, *next;
};

typedef enum store_role {
    STORE_WRITER,
    STORE_READER,     /* in another process than the writer */
    STORE_BACKGROUND, /* on a worker, where it must not set a timer or log */
} store_role;

struct store {
    store_role role;
    sqlite3 *database;
    char *path;
    host_clock *clock;
    struct statement *statements;
    ndfc_buffer scratch[SQL_MOST_ARGUMENTS]; /* in which each argument's value is encoded */

    /* False for a database in memory, or on a file system that cannot share a write-ahead log. */
    bool has_log;
    bool in_transaction;
    timer *commit_timer;
    bool commit_is_urgent;
    store_waiter *waiters;  /* for the open transaction */
    store_waiter *settling; /* those of the last transaction that have yet to be called */

    int64_t last_seq; /* of the messages that were added, or 0 if it must be read again */

    int64_t hits_expired; /* in the open transaction */
    bool hits_are_behind; /* more have expired than one transaction may delete */

    /* An erasure is under way, and must spare any blob that is stored again meanwhile. */
    bool is_erasing;

    char *failure;           /* spoils the open transaction */
    char *last_error;        /* until a write is stored again */
    bool is_damaged;         /* fails every later write, which might otherwise never be read back */
    bool has_skipped_record; /* which is logged only once */
    store_settled *failed;
    void *failed_context;

    void (*wake_indexer)(void *context);
    void *indexer;
    void (*item_touched)(void *context, int64_t item); /* see vectors.h */
    void *embedder;

    struct store_view *views; /* see views.h */
    int64_t view_id;

    store_worker *worker;
    struct store_queue *queues[STORE_QUEUE_COUNT];

    struct {
        int64_t id;
        ndfc_value *value;
    } cache[STORE_CACHE_SLOTS]; /* of blobs */
};

typedef struct sql_argument {
    enum {
        SQL_NULL,
        SQL_NUMBER,
        SQL_REAL,
        SQL_TEXT,
        SQL_VALUE
    } kind;
    union {
        int64_t number;
        double real;
        const char *text;        /* NULL is NULL */
        const ndfc_value *value; /* nil is NULL */
    };
} sql_argument;

#define NUMBER(x)                 \
    {                             \
        SQL_NUMBER, .number = (x) \
    }
#define TEXT(x)               \
    {                         \
        SQL_TEXT, .text = (x) \
    }
#define VALUE(x)                \
    {                           \
        SQL_VALUE, .value = (x) \
    }
#define NOW(store) NUMBER(clock_now_ms((store)->clock))
#define WITH(...) ((const sql_argument[]){__VA_ARGS__}) /* one for each parameter */

/* Writes, and returns how many rows changed. */
int64_t sql_write(store *store, const char *sql, const sql_argument *arguments);

/* Writes, and returns the new row's id, or 0 if none was added. */
int64_t sql_insert(store *store, const char *sql, const sql_argument *arguments);

/* A list with an item for each row: a map by column name, or the value of a lone column. A value
 * that cannot be decoded stops the host's work, like any other damage to the file. */
ndfc_value *sql_rows(store *store, const char *sql, const sql_argument *arguments);
ndfc_value *sql_row(store *store, const char *sql, const sql_argument *arguments); /* or NULL */
int64_t sql_number(store *store, const char *sql, const sql_argument *arguments);  /* or 0 */

/* For rows that only record the past, which the host can do without. The first gives a row whose
 * value cannot be decoded with nil in its place and `damaged` set. The others leave the row out. */
ndfc_value *sql_marked_rows(store *store, const char *sql, const sql_argument *arguments);
ndfc_value *sql_intact_rows(store *store, const char *sql, const sql_argument *arguments);
ndfc_value *sql_intact_row(store *store, const char *sql, const sql_argument *arguments);

/* Like sql_marked_rows, with one row in memory at a time, until `visit` returns false. `visit` may
 * run other statements only if this one has no VALUE argument, since they share the buffers for
 * those. */
typedef bool sql_visitor(void *context, const ndfc_value *row);
void sql_visit(store *store, const char *sql, const sql_argument *arguments, sql_visitor *visit,
               void *context);

/* The first of these rows, or NULL. */
ndfc_value *sql_first_take(ndfc_value *rows);

void sql_forget_statements(store *store);

/* From store.c */
void store_begin(store *store);
void store_spoil(store *store, const char *cause);
const char *store_explain(sqlite3 *database);
extern const char store_damage[]; /* the only cause of failure that is permanent */
void store_clear_cache(store *store);
store *store_open_background(const store *writer, ndfc_error *error);

/* From background.c */
void store_close_background(store *store);

#endif
