#include "store/sweep.h"

#include "store/background.h"
#include "store/shrink.h"
#include "store/sql.h"
#include "store/word_index.h"

/* A piece ends with the row that takes it past PIECE_BYTES, so a large picture goes alone. */
enum {
    PIECE_BYTES = 256 * 1024,
    ROW_BYTES = 1024, /* what a row costs beside its values, mostly in the indexes */
};

typedef enum age_limit {
    QUEUED,
    RECORDS,
    BLOBS,
    MESSAGES,
    ANY_AGE
} age_limit;

/* `scan` gives the next rows after the key (?1, ?2), for the cut-off time ?3. A row's `size` is
 * NULL if it stays. `apply` is run for each of the others, with its key. */
typedef struct stage {
    age_limit limit;
    const char *scan;
    const char *apply;
    bool in_time_order; /* then the stage ends at a piece that starts with a young row */
} stage;

#define SCAN(table, key, size, condition, rows)                                            \
    "SELECT " key " AS major, 0 AS minor, time >= ?3 AS young,"                            \
    "  iif(time < ?3 AND " condition ", " size ", NULL) AS size FROM " table " WHERE " key \
    " > ?1 ORDER BY " key " LIMIT " rows

/* The length of a BLOB is known without reading it. That of a text is not, so a passage's size is
 * estimated from its tokens. */
static const stage stages[] = {
    {QUEUED, SCAN("replies", "id", "length(body)", "state = 'queued'", "500"),
     "UPDATE replies SET state = 'expired' WHERE id = ?"},
    {RECORDS, SCAN("traces", "id", "length(body)", "true", "100"),
     "DELETE FROM traces WHERE id = ?", .in_time_order = true},
    {RECORDS, SCAN("records", "id", "0", "status != 'PENDING'", "500"),
     "DELETE FROM records WHERE id = ?"},
    {RECORDS,
     SCAN("replies", "id", "length(body)", "state NOT IN ('draft', 'queued', 'sending')", "500"),
     "DELETE FROM replies WHERE id = ?"},
    {RECORDS,
     "SELECT conversation AS major, number AS minor, iif(time < ?3 AND ("
     "    SELECT number < kept_from OR (c.time < ?3 AND NOT busy) FROM conversations c"
     "    WHERE id = conversation), 4 * tokens, NULL) AS size"
     " FROM passages WHERE (conversation, number) > (?1, ?2) ORDER BY 1, 2 LIMIT 250",
     "DELETE FROM passages WHERE conversation = ? AND number = ?"},
    {MESSAGES, SCAN("spending", "id", "0", "conversation != 0", "500"),
     "DELETE FROM spending WHERE id = ?", .in_time_order = true},
    {BLOBS,
     SCAN("blobs", "id", "length(body)", "NOT EXISTS (SELECT 1 FROM holds WHERE blob = blobs.id)",
          "50"),
     "DELETE FROM blobs WHERE id = ?"},
    {MESSAGES, SCAN("messages", "seq", "length(body)", "state != 'new'", "250"),
     "DELETE FROM messages WHERE seq = ?", .in_time_order = true},
    /* The highest number stays for as long as a label may be read, or it would be given out again.
     */
    {MESSAGES,
     "SELECT conversation AS major, number AS minor, iif(time < ?3 - 86400000 AND ("
     "    number < (SELECT max(number) FROM people WHERE conversation = p.conversation) OR NOT ("
     "    EXISTS (SELECT 1 FROM messages WHERE conversation = p.conversation) OR"
     "    EXISTS (SELECT 1 FROM passages WHERE conversation = p.conversation))), 0, NULL) AS size"
     " FROM people p WHERE (conversation, number) > (?1, ?2) ORDER BY 1, 2 LIMIT 250",
     "DELETE FROM people WHERE conversation = ? AND number = ?"},
    {MESSAGES,
     "SELECT conversation AS major, time AS minor, iif(time < ?3 - 60000, 0, NULL) AS size"
     " FROM writers WHERE (conversation, time) > (?1, ?2) ORDER BY 1, 2 LIMIT 250",
     "DELETE FROM writers WHERE conversation = ? AND time = ?"},
    /* A quiet conversation's latest messages are handed to the indexer. */
    {ANY_AGE,
     "SELECT id AS major, seq AS minor, iif(seq > coalesce((SELECT max(last) FROM word_blocks"
     "    WHERE scope = c.id), 0), 0, NULL) AS size"
     " FROM (SELECT id, (SELECT seq FROM messages INDEXED BY messages_in_order"
     "    WHERE conversation = conversations.id ORDER BY seq DESC LIMIT 1) AS seq"
     "  FROM conversations WHERE id > ?1 ORDER BY id LIMIT 250) c ORDER BY 1",
     WORD_INDEX_MARK},
};

/* Returns how many rows were changed. */
static int64_t apply(store *store, sweep *sweep, const ndfc_value *rows)
{
    int64_t changed = 0;
    int64_t bytes = 0;
    for (size_t i = 0; i < ndfc_count(rows) && bytes < PIECE_BYTES; i++) {
        const ndfc_value *row = ndfc_at(rows, i);
        sweep->last_key[0] = ndfc_get_int(row, "major");
        sweep->last_key[1] = ndfc_get_int(row, "minor");
        if (!ndfc_get(row, "size"))
            continue;
        bytes += ROW_BYTES + ndfc_get_int(row, "size");
        changed += sql_write(store, stages[sweep->stage].apply,
                             WITH(NUMBER(sweep->last_key[0]), NUMBER(sweep->last_key[1])));
    }
    return changed;
}

bool store_sweep(store *store, sweep *sweep)
{
    if (store_pause_for_checkpoint(store, STORE_LISTINGS))
        return true;
    if (sweep->stage == NDFC_COUNT(stages))
        return shrink_piece(store);
    const stage *stage = &stages[sweep->stage];
    const int64_t limits[] = {sweep->queued_before_ms, sweep->records_before_ms,
                              sweep->blobs_before_ms, sweep->messages_before_ms, INT64_MAX};
    int64_t before = limits[stage->limit];
    ndfc_value *rows = NULL;
    if (before)
        rows =
            sql_rows(store, stage->scan,
                     WITH(NUMBER(sweep->last_key[0]), NUMBER(sweep->last_key[1]), NUMBER(before)));
    bool is_over =
        !ndfc_count(rows) || (stage->in_time_order && ndfc_get_int(ndfc_at(rows, 0), "young"));
    int64_t changed = is_over ? 0 : apply(store, sweep, rows);
    ndfc_free(rows);
    if (changed)
        store_hurry(store); /* or several pieces would add up to one long commit */
    if (changed && stage->limit == BLOBS)
        store_clear_cache(store);
    if (stage->limit == QUEUED)
        sweep->expired_replies += changed;
    if (!is_over)
        return true;
    sweep->last_key[0] = sweep->last_key[1] = 0;
    return ++sweep->stage < NDFC_COUNT(stages) || shrink_is_worthwhile(store);
}
