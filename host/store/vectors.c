#include "store/vectors.h"

#include <endian.h>
#include <stdlib.h>

#include "proto/fields.h"
#include "search/vector.h"
#include "store/sql.h"

/* Signs are stored in blocks. With a row for each item, a search would spend longer reading them
 * than scoring them. */
enum {
    MOST_WIDTH = sizeof(int64_t) + VECTOR_MOST_SIGN_BYTES,
    BLOCK_ENTRIES = 72, /* So many of the widest fill a page. */
};

/* A message that is still `new` may prove to be a command. */
#define TAKEN_IN "state IN ('unread', 'history')"
#define HAS_NONE(item) "NOT EXISTS (SELECT 1 FROM vectors WHERE item = " item " AND space = ?1)"

void vectors_on_touch(store *store, void (*touched)(void *context, int64_t item), void *context)
{
    store->item_touched = touched;
    store->embedder = context;
}

/* Finding the work */

ndfc_value *vectors_next_scope(store *store, bool shelves, int64_t id)
{
    return sql_row(store,
                   shelves ? "SELECT s.id, -s.id AS scope, stream FROM shelves s"
                             " LEFT JOIN conversations c ON c.id = conversation"
                             " WHERE s.id > ? ORDER BY s.id LIMIT 1"
                           : "SELECT id, id AS scope, stream, reset_seq AS after FROM conversations"
                             " WHERE id > ? ORDER BY id LIMIT 1",
                   WITH(NUMBER(id)));
}

/* These read only indexes. A message's own row is read only if it has no vector. */
#define MESSAGE_KEYS                                                                            \
    "SELECT seq AS key FROM messages INDEXED BY messages_in_order WHERE conversation = ?2 AND " \
    "seq > ?3"
#define DOCUMENT_KEYS \
    "SELECT id AS key FROM documents INDEXED BY documents_in_order WHERE shelf = -?2 AND id > ?3"
#define LAST_OF_PIECE(keys) "SELECT max(key) FROM (" keys " ORDER BY 1 LIMIT 1000)"
#define NOT_EMBEDDED(keys)                                   \
    "(" keys " AND key <= ?4 EXCEPT SELECT key FROM vectors" \
    " WHERE scope = ?2 AND space = ?1 AND key > ?3 AND key <= ?4 ORDER BY 1)"

ndfc_value *vectors_missing(store *store, int64_t space, int64_t scope, int64_t *after)
{
    static const char messages[] =
        "SELECT key FROM " NOT_EMBEDDED(MESSAGE_KEYS) " WHERE (SELECT " TAKEN_IN
                                                      " FROM messages WHERE seq = key)";
    static const char documents[] = "SELECT -key FROM " NOT_EMBEDDED(DOCUMENT_KEYS);
    int64_t before = *after;
    *after =
        sql_number(store, scope > 0 ? LAST_OF_PIECE(MESSAGE_KEYS) : LAST_OF_PIECE(DOCUMENT_KEYS),
                   WITH(NUMBER(space), NUMBER(scope), NUMBER(before)));
    if (!*after)
        return NULL;
    return sql_rows(store, scope > 0 ? messages : documents,
                    WITH(NUMBER(space), NUMBER(scope), NUMBER(before), NUMBER(*after)));
}

/* What is embedded */

static void add_piece(ndfc_buffer *text, const char *piece, size_t most_size)
{
    piece += strspn(piece, " \t\r\n");
    if (!*piece || text->size >= most_size)
        return;
    if (text->size)
        ndfc_buffer_add(text, "\n", 1);
    ndfc_buffer_add(text, piece, ndfc_text_fit(piece, most_size - text->size));
}

static char *words_of(const ndfc_value *message, size_t most_size)
{
    ndfc_buffer text = {0};
    add_piece(&text, message_text(message), most_size);
    const ndfc_value *images = message_images(message);
    for (size_t i = 0; i < ndfc_count(images); i++)
        add_piece(&text, ndfc_get_text(ndfc_at(images, i), FIELD_DESCRIPTION), most_size);
    const ndfc_value *attachments = message_attachments(message);
    for (size_t i = 0; i < ndfc_count(attachments); i++)
        add_piece(&text, ndfc_get_text(ndfc_at(attachments, i), FIELD_TEXT), most_size);
    return ndfc_buffer_finish(&text);
}

/* The name of the sender or the document comes first, since a question often gives it. A note's
 * name is a number that means nothing. */
static char *text_of(const ndfc_value *row, size_t most_size)
{
    const ndfc_value *message = ndfc_get(row, "body");
    const char *name = message ? message_sender_name(message) : ndfc_get_text(row, FIELD_NAME);
    char *words = words_of(message ? message : row, most_size);
    if (!*words || !name[strspn(name, "0123456789")])
        return words;
    char *text = ndfc_format("%.*s: %s", (int)ndfc_text_fit(name, most_size / 8), name, words);
    text[ndfc_text_fit(text, most_size)] = '\0';
    free(words);
    return text;
}

ndfc_value *vectors_wanted(store *store, int64_t space, int64_t item, size_t most_size)
{
    static const char message[] =
        "SELECT conversation AS scope, stream, body FROM messages"
        " CROSS JOIN conversations c ON c.id = conversation"
        " WHERE seq = ?2 AND seq > reset_seq AND " TAKEN_IN " AND " HAS_NONE("?2");
    static const char document[] =
        "SELECT -shelf AS scope, stream, d.name, text FROM documents d"
        " CROSS JOIN shelves s ON s.id = shelf LEFT JOIN conversations c ON c.id = conversation"
        " WHERE d.id = -?2 AND " HAS_NONE("?2");
    ndfc_value *row =
        sql_intact_row(store, item > 0 ? message : document, WITH(NUMBER(space), NUMBER(item)));
    char *text = text_of(row, most_size);
    ndfc_value *wanted = NULL;
    if (*text)
        wanted =
            NDFC_MAP({"item", ndfc_int(item)}, {"scope", ndfc_share(ndfc_get(row, "scope"))},
                     {"stream", ndfc_share(ndfc_get(row, "stream"))}, {"text", ndfc_text(text)});
    free(text);
    ndfc_free(row);
    return wanted;
}

/* Storing */

/* {id, used}: the scope's last block, or a new one if that is full. */
static ndfc_value *open_block(store *store, int64_t space, int64_t scope, int64_t width)
{
    ndfc_value *last = sql_row(store,
                               "SELECT id, used FROM sign_blocks WHERE scope = ? AND space = ?"
                               " ORDER BY id DESC LIMIT 1",
                               WITH(NUMBER(scope), NUMBER(space)));
    if (last && ndfc_get_int(last, "used") < BLOCK_ENTRIES)
        return last;
    ndfc_free(last);
    static const char zeros[BLOCK_ENTRIES * MOST_WIDTH];
    ndfc_value *body = ndfc_bytes(zeros, (size_t)(BLOCK_ENTRIES * width));
    int64_t id = sql_insert(store, "INSERT INTO sign_blocks VALUES (NULL, ?, ?, ?, 0, 0, ?)",
                            WITH(NUMBER(scope), NUMBER(space), NUMBER(width), VALUE(body)));
    ndfc_free(body);
    return NDFC_MAP({"id", ndfc_int(id)});
}

/* Returns the block's id. Entries are counted from the end of a BLOB, past msgpack's header. */
static int64_t add_signs(store *store, int64_t space, int64_t scope, int64_t key,
                         const ndfc_value *signs, int64_t *start)
{
    char bytes[MOST_WIDTH];
    uint64_t stored_key = htole64((uint64_t)key);
    memcpy(bytes, &stored_key, sizeof stored_key);
    memcpy(bytes + sizeof stored_key, ndfc_as_bytes(signs), ndfc_size(signs));
    ndfc_value *entry = ndfc_bytes(bytes, sizeof stored_key + ndfc_size(signs));
    ndfc_value *block = open_block(store, space, scope, (int64_t)ndfc_size(entry));
    int64_t id = ndfc_get_int(block, "id");
    *start =
        sql_number(store, "SELECT length(body) - (? - used) * width FROM sign_blocks WHERE id = ?",
                   WITH(NUMBER(BLOCK_ENTRIES), NUMBER(id)));
    sql_write(store,
              "UPDATE sign_blocks SET used = used + 1, live = live + 1, body = CAST("
              " substr(body, 1, ?1) || substr(?2, -width) || substr(body, ?1 + width + 1) AS BLOB)"
              " WHERE id = ?3",
              WITH(NUMBER(*start), VALUE(entry), NUMBER(id)));
    ndfc_free(block);
    ndfc_free(entry);
    return id;
}

void vectors_save(store *store, int64_t space, const ndfc_value *wanted, const ndfc_value *vector,
                  const ndfc_value *signs)
{
    int64_t item = ndfc_get_int(wanted, "item");
    int64_t scope = ndfc_get_int(wanted, "scope");
    sql_write(store, "DELETE FROM vectors WHERE item = ?", WITH(NUMBER(item)));
    int64_t start = 0;
    int64_t block = signs ? add_signs(store, space, scope, llabs(item), signs, &start) : 0;
    sql_write(store, "INSERT INTO vectors VALUES (?1, ?2, ?3, abs(?1), nullif(?4, 0), ?5, ?6)",
              WITH(NUMBER(item), NUMBER(scope), NUMBER(space), NUMBER(block), NUMBER(start),
                   VALUE(vector)));
}

/* Searching */

typedef struct offering {
    nearness *nearness;
    size_t first;
} offering;

static bool offer_block(void *context, const ndfc_value *body)
{
    const offering *offering = context;
    const uint8_t *entry = ndfc_as_bytes(body);
    size_t width = ndfc_size(body) / BLOCK_ENTRIES;
    uint64_t key = 0;
    for (int left = BLOCK_ENTRIES; left && width > sizeof key; left--, entry += width) {
        memcpy(&key, entry, sizeof key);
        if (key)
            nearness_offer(offering->nearness, offering->first, (int64_t)le64toh(key),
                           entry + sizeof key, width - sizeof key);
    }
    return true;
}

void vectors_offer(store *store, int64_t space, int64_t scope, size_t first, nearness *nearness)
{
    sql_visit(store, "SELECT body FROM sign_blocks WHERE scope = ? AND space = ? ORDER BY id DESC",
              WITH(NUMBER(scope), NUMBER(space)), offer_block, &(offering){nearness, first});
}

ndfc_value *vectors_read(store *store, int64_t space, int64_t item)
{
    return sql_intact_row(store, "SELECT numbers FROM vectors WHERE item = ? AND space = ?",
                          WITH(NUMBER(item), NUMBER(space)));
}
