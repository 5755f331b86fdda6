#include "store/values.h"

#include <stdlib.h>
#include <string.h>

#include "base/dice.h"
#include "proto/codec.h"
#include "store/sql.h"

enum {
    TOUCH_AFTER_MS = 60 * 60 * 1000, /* a blob's last use need not be exact */
    HITS_AT_ONCE = 250,
};

uint64_t store_hash(const ndfc_value *value)
{
    ndfc_buffer packed = {0};
    codec_encode(value, &packed);
    uint64_t hash = dice_mix_bytes(0, packed.data, packed.size);
    free(packed.data);
    return hash;
}

int64_t store_add_blob(store *store, const ndfc_value *value)
{
    int64_t hash = (int64_t)store_hash(value);
    ndfc_value *known = sql_row(store, "SELECT id, time FROM blobs WHERE hash = ? AND body = ?",
                                WITH(NUMBER(hash), VALUE(value)));
    int64_t id = ndfc_get_int(known, "id");
    if (!known)
        id = sql_insert(store, "INSERT INTO blobs (hash, time, body) VALUES (?, ?, ?)",
                        WITH(NUMBER(hash), NOW(store), VALUE(value)));
    else if (clock_now_ms(store->clock) - ndfc_get_int(known, "time") > TOUCH_AFTER_MS)
        sql_write(store, "UPDATE blobs SET time = ? WHERE id = ?", WITH(NOW(store), NUMBER(id)));
    if (known && store->is_erasing)
        sql_write(store, STORE_KEEP_BLOB, WITH(NUMBER(id)));
    ndfc_free(known);
    return id;
}

ndfc_value *store_blob(store *store, int64_t id)
{
    size_t slot = (uint64_t)id % STORE_CACHE_SLOTS;
    if (store->cache[slot].id == id)
        return ndfc_share(store->cache[slot].value);
    ndfc_value *value =
        sql_intact_row(store, "SELECT body FROM blobs WHERE id = ?", WITH(NUMBER(id)));
    /* A brief is read for every request and shared by many; an image is large and read once. */
    if (ndfc_type_of(value) == NDFC_TYPE_MAP) {
        store->cache[slot].id = id;
        ndfc_replace_take(&store->cache[slot].value, ndfc_share(value));
    }
    return value;
}

/* In msgpack, bytes start with one of three marks and then their length, in 1, 2 or 4 bytes. */
enum {
    BIN_8 = 0xc4,
    BIN_32 = 0xc6,
    LONGEST_PREFIX = 5,
};

file_head store_file_head(store *store, int64_t ref)
{
    file_head head = {0};
    unsigned char start[LONGEST_PREFIX + sizeof head.bytes] = {0};
    size_t size =
        (size_t)sql_number(store, "SELECT length(body) FROM blobs WHERE id = ?", WITH(NUMBER(ref)));
    sqlite3_blob *blob = NULL;
    if (size && sqlite3_blob_open(store->database, "main", "blobs", "body", ref, 0, &blob) == 0)
        sqlite3_blob_read(blob, start, (int)(size < sizeof start ? size : sizeof start), 0);
    sqlite3_blob_close(blob);
    if (start[0] < BIN_8 || start[0] > BIN_32)
        return head;
    size_t prefix = 1 + ((size_t)1 << (start[0] - BIN_8));
    head.size = size > prefix ? size - prefix : 0;
    memcpy(head.bytes, start + prefix, sizeof head.bytes);
    return head;
}

ndfc_value *store_load(store *store, const char *key)
{
    return sql_row(store, "SELECT body FROM saved WHERE key = ?", WITH(TEXT(key)));
}

void store_save(store *store, const char *key, const ndfc_value *value)
{
    if (value)
        sql_write(store, "REPLACE INTO saved VALUES (?, ?)", WITH(TEXT(key), VALUE(value)));
    else
        sql_write(store, "DELETE FROM saved WHERE key = ?", WITH(TEXT(key)));
}

static bool has_expired_hits(store *store, int64_t now_ms)
{
    return sql_number(store, "SELECT 1 FROM hits WHERE expires <= ? LIMIT 1", WITH(NUMBER(now_ms)));
}

bool store_expire_hits(store *store)
{
    int64_t now_ms = clock_now_ms(store->clock);
    if (store->hits_are_behind && store_pause_for_checkpoint(store, STORE_CHECKPOINTS))
        return false;
    store->hits_are_behind = false;
    store_begin(store); /* or each read before the hit would take the file's locks anew */
    if (!has_expired_hits(store, now_ms))
        return true;
    store->hits_expired += sql_write(
        store,
        "DELETE FROM hits WHERE rowid IN (SELECT rowid FROM hits WHERE expires <= ? LIMIT ?)",
        WITH(NUMBER(now_ms), NUMBER(HITS_AT_ONCE - store->hits_expired)));
    store->hits_are_behind = store->hits_expired == HITS_AT_ONCE && has_expired_hits(store, now_ms);
    return !store->hits_are_behind;
}

int64_t store_counter(store *store, const char *key)
{
    return sql_number(store, "SELECT total FROM counters WHERE key = ?", WITH(TEXT(key)));
}

void store_shift_hits(store *store, int64_t milliseconds)
{
    sql_write(store, "UPDATE hits SET expires = expires + ?", WITH(NUMBER(milliseconds)));
}

bool store_has_hit(store *store, const char *key, const char *once)
{
    return sql_number(store, "SELECT 1 FROM hits WHERE key = ? AND once = ?",
                      WITH(TEXT(key), TEXT(once)));
}

void store_add_hit(store *store, const char *key, int64_t amount, int64_t window_ms,
                   const char *once)
{
    sql_write(store, "INSERT INTO hits VALUES (?, ? + ?, ?, ?)",
              WITH(TEXT(key), NOW(store), NUMBER(window_ms), NUMBER(amount), TEXT(once)));
}
