#include "store/word_index.h"

#include <stdlib.h>

#include "proto/fields.h"
#include "store/sql.h"

enum {
    ROW_BYTES = 64,              /* what reading a row costs, in bytes of text */
    PIECE_BYTES = 32 * 1024,     /* of the indexer's work */
    SMALL_BLOCK_SIZE = 8 * 1024, /* Such a block is joined to the next that is made. */
    MESSAGES_A_MARK = 128,
    TEXT_BYTES_A_MESSAGE = 256,
};

/* The key before those that the row `w` covers. */
#define ROW_START \
    "coalesce((SELECT max(last) FROM word_blocks WHERE scope = w.scope AND last < w.last), 0)"

typedef struct gathering {
    block_writer writer;
    int64_t scope;
    int64_t last; /* the key that it has come to */
} gathering;

static bool gather_row(void *context, const ndfc_value *row)
{
    gathering *gathering = context;
    gathering->last = ndfc_get_int(row, "key");
    if (gathering->scope < 0)
        block_add_document(&gathering->writer, gathering->last, row);
    else if (ndfc_get(row, "body"))
        block_add_message(&gathering->writer, gathering->last, ndfc_get(row, "body"));
    return !block_is_full(&gathering->writer);
}

/* Makes a block of what follows `*after`, and moves that on: to `last`, unless the block is full.
 * The work that it took is added to `*bytes`. NULL if there is nothing there. */
static ndfc_value *make_block(store *store, splitter *splitter, int64_t scope, int64_t *after,
                              int64_t last, int64_t *bytes)
{
    static const char messages[] =
        "SELECT seq AS key, body FROM messages INDEXED BY messages_in_order"
        " WHERE conversation = ?1 AND seq > ?2 AND seq <= ?3 AND state IN " STORE_READABLE_STATES
        " ORDER BY seq";
    static const char documents[] =
        "SELECT id AS key, name, time / 1000.0 AS time, text FROM documents"
        " INDEXED BY documents_in_order WHERE shelf = -?1 AND id > ?2 AND id <= ?3 ORDER BY id";
    gathering gathering = {{splitter}, scope};
    sql_visit(store, scope < 0 ? documents : messages,
              WITH(NUMBER(scope), NUMBER(*after), NUMBER(last)), gather_row, &gathering);
    *after = block_is_full(&gathering.writer) ? gathering.last : last;
    *bytes += (int64_t)gathering.writer.text_size + (gathering.writer.count * ROW_BYTES);
    return gathering.writer.count ? block_finish(&gathering.writer) : NULL;
}

/* Reading */

typedef struct reading {
    word_reader *reader;
    int64_t scope;
    int64_t after;
} reading;

/* If `bytes` is too little for the whole range, this skips its oldest messages. */
static void pass_over_oldest(reading *reading, int64_t last, int64_t bytes)
{
    static const char sql[] = "SELECT seq FROM messages INDEXED BY messages_in_order"
                              " WHERE conversation = ? AND seq > ? AND seq <= ?"
                              " ORDER BY seq DESC LIMIT 1 OFFSET ?";
    int64_t affordable = bytes / (ROW_BYTES + TEXT_BYTES_A_MESSAGE);
    int64_t start = sql_number(
        reading->reader->store, sql,
        WITH(NUMBER(reading->scope), NUMBER(reading->after), NUMBER(last), NUMBER(affordable)));
    if (start)
        reading->after = start;
}

/* Half of the allowance is kept for what follows, which is newer. */
static void read_directly(reading *reading, int64_t last)
{
    word_reader *reader = reading->reader;
    int64_t kept = reader->allowance / 2;
    if (kept > 0)
        pass_over_oldest(reading, last, kept);
    while (reading->after < last && kept > 0 && reader->allowance > kept) {
        int64_t bytes = 0;
        ndfc_value *block = make_block(reader->store, reader->splitter, reading->scope,
                                       &reading->after, last, &bytes);
        reader->allowance -= bytes;
        if (block)
            reader->take(reader->context, block);
        ndfc_free(block);
    }
}

static bool read_row(void *context, const ndfc_value *row)
{
    reading *reading = context;
    const ndfc_value *block = ndfc_get(row, "body");
    if (block_is_sound(block)) {
        reading->reader->take(reading->reader->context, block);
    } else {
        if (block || ndfc_get_bool(row, "damaged"))
            ndfc_push(reading->reader->damaged, ndfc_get(row, "id"));
        read_directly(reading, ndfc_get_int(row, "last"));
    }
    reading->after = ndfc_get_int(row, "last");
    return true;
}

void word_index_read(word_reader *reader, int64_t scope, int64_t after)
{
    reading reading = {reader, scope, after};
    if (reader->has_index)
        sql_visit(reader->store,
                  "SELECT id, last, body FROM word_blocks WHERE scope = ? AND last > ?"
                  " ORDER BY last",
                  WITH(NUMBER(scope), NUMBER(after)), read_row, &reading);
    read_directly(&reading, INT64_MAX);
}

/* Writing */

/* SQLite has room for one such hook, so this one also serves vectors.h. */
static void row_changed(void *context, int change, const char *schema, const char *table,
                        sqlite3_int64 id)
{
    (void)change, (void)schema;
    const store *store = context;
    if (strcmp(table, "word_blocks") == 0)
        store->wake_indexer(store->indexer);
    else if (store->item_touched && strcmp(table, "messages") == 0)
        store->item_touched(store->embedder, id);
    else if (store->item_touched && strcmp(table, "documents") == 0)
        store->item_touched(store->embedder, -id);
}

void word_index_on_work(store *store, void (*wake)(void *context), void *context)
{
    store->wake_indexer = wake;
    store->indexer = context;
    sqlite3_update_hook(store->database, wake ? row_changed : NULL, store);
}

/* Messages are picked by a hash of their seq. With the plain seq, one of several conversations that
 * write in rotation might never be picked. */
void word_index_note_message(store *store, int64_t conversation, int64_t seq,
                             const ndfc_value *message)
{
    size_t size = ndfc_size(ndfc_get(message, FIELD_TEXT));
    const ndfc_value *attachments = message_attachments(message);
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        size += ndfc_size(ndfc_get(ndfc_at(attachments, i), FIELD_TEXT));
    uint64_t scrambled = (uint64_t)seq * 0x9e3779b97f4a7c15;
    scrambled = ((scrambled ^ (scrambled >> 32)) * 0x9e3779b97f4a7c15) >> 32;
    if (scrambled % MESSAGES_A_MARK <= size / TEXT_BYTES_A_MESSAGE)
        sql_write(store, WORD_INDEX_MARK, WITH(NUMBER(conversation), NUMBER(seq)));
}

void word_index_mend(store *store, const ndfc_value *damaged)
{
    for (size_t i = 0; i < ndfc_count(damaged); i++)
        sql_write(store, "UPDATE word_blocks SET body = NULL WHERE id = ?",
                  WITH(NUMBER(ndfc_as_int(ndfc_at(damaged, i)))));
}

static void delete_row(store *store, int64_t scope, int64_t last)
{
    sql_write(store, "DELETE FROM word_blocks WHERE scope = ? AND last = ?",
              WITH(NUMBER(scope), NUMBER(last)));
}

static void absorb_if_small(store *store, int64_t scope, int64_t last, ndfc_value **next)
{
    ndfc_value *small = sql_first_take(sql_marked_rows(
        store, "SELECT body FROM word_blocks WHERE scope = ? AND last = ? AND length(body) < ?",
        WITH(NUMBER(scope), NUMBER(last), NUMBER(SMALL_BLOCK_SIZE))));
    if (block_is_sound(small)) {
        ndfc_replace_take(next, block_join(small, *next));
        delete_row(store, scope, last);
    }
    ndfc_free(small);
}

/* Puts a block at the start of a stale row's range. The row stays for whatever is left of it. */
static void fill_row(store *store, splitter *splitter, const ndfc_value *row, int64_t *bytes)
{
    int64_t scope = ndfc_get_int(row, "scope");
    int64_t last = ndfc_get_int(row, "last");
    int64_t after = ndfc_get_int(row, "start");
    ndfc_value *block = make_block(store, splitter, scope, &after, last, bytes);
    if (!block) {
        delete_row(store, scope, last);
        return;
    }
    absorb_if_small(store, scope, ndfc_get_int(row, "start"), &block);
    sql_write(store,
              "INSERT INTO word_blocks (scope, last, body) VALUES (?1, ?2, ?3)"
              " ON CONFLICT DO UPDATE SET body = ?3",
              WITH(NUMBER(scope), NUMBER(after), VALUE(block)));
    ndfc_free(block);
}

bool word_index_fill(store *store)
{
    static const char next[] = "SELECT scope, last, " ROW_START " AS start FROM word_blocks w"
                               " INDEXED BY word_blocks_stale WHERE body IS NULL LIMIT 1";
    if (store_pause_for_checkpoint(store, STORE_LISTINGS))
        return true;
    splitter *splitter = splitter_new(store->database, NULL);
    bool has_more = splitter != NULL;
    for (int64_t bytes = 0; has_more && bytes < PIECE_BYTES; bytes += 16L * ROW_BYTES) {
        ndfc_value *row = sql_row(store, next, NULL);
        has_more = row && !store_is_spoiled(store);
        if (has_more)
            fill_row(store, splitter, row, &bytes);
        ndfc_free(row);
    }
    splitter_free(splitter);
    return has_more;
}

int64_t word_index_backlog(store *store)
{
    return sql_number(store,
                      "SELECT total(iif(scope > 0,"
                      "  (SELECT count(*) FROM messages INDEXED BY messages_in_order"
                      "   WHERE conversation = scope AND seq > " ROW_START " AND seq <= last),"
                      "  (SELECT count(*) FROM documents INDEXED BY documents_in_order"
                      "   WHERE shelf = -scope AND id > " ROW_START " AND id <= last)))"
                      " FROM word_blocks w INDEXED BY word_blocks_stale WHERE body IS NULL",
                      NULL);
}
