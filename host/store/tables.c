/* The tables. A released step is never edited: add another, and a fixture of the version before
 * it. A new table needs a place in erasure_parts.c. Times are Unix milliseconds, and every BLOB is
 * one msgpack value. */
#include "store/migrate.h"
#include "store/version_2.h"
#include "store/wipe.h"

static const char version_1[] =
    /* The host's own values, under "host:", and those of the method `save`, under "plugin:". */
    "CREATE TABLE saved (key TEXT PRIMARY KEY, body BLOB) WITHOUT ROWID;"

    /* `memory` holds the session, and the turn if one is under way. `busy` is set while there is a
     * turn, a timer or a summary to make. Passages from `kept_from` on are still in use. */
    "CREATE TABLE conversations (id INTEGER PRIMARY KEY, stream TEXT NOT NULL UNIQUE,"
    "  chat_type TEXT NOT NULL, time INTEGER NOT NULL, busy INTEGER NOT NULL DEFAULT 0,"
    "  kept_from INTEGER NOT NULL DEFAULT 0, memory BLOB);"
    "CREATE TABLE pages (conversation INTEGER PRIMARY KEY, body BLOB);"

    /* Inbox and history. `origin` is live, past or own. `posted` keeps the message as it came, if
     * a plugin changed it. */
    "CREATE TABLE messages (seq INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL,"
    "  id TEXT NOT NULL, state TEXT NOT NULL, origin TEXT NOT NULL, time INTEGER NOT NULL,"
    "  body BLOB NOT NULL, posted BLOB, UNIQUE (conversation, id));"
    "CREATE INDEX messages_in_order ON messages (conversation);"
    "CREATE INDEX messages_open ON messages (conversation, state)"
    "  WHERE state IN ('new', 'unread');"

    /* Work that waits for a conversation's next pause. */
    "CREATE TABLE chores (id INTEGER PRIMARY KEY, conversation INTEGER NOT NULL, body BLOB);"
    "CREATE INDEX chores_in_order ON chores (conversation);"

    /* What the model has read and written, a chat-completions message a row. */
    "CREATE TABLE passages (conversation INTEGER NOT NULL, number INTEGER NOT NULL,"
    "  time INTEGER NOT NULL, role INTEGER NOT NULL, tokens INTEGER NOT NULL, json TEXT NOT NULL,"
    "  PRIMARY KEY (conversation, number)) WITHOUT ROWID;"

    /* Images, and the system prompt and tools of sessions, each stored once. `time` is the last
       use. */
    "CREATE TABLE blobs (id INTEGER PRIMARY KEY AUTOINCREMENT, hash INTEGER NOT NULL,"
    "  time INTEGER NOT NULL, body BLOB NOT NULL);"
    "CREATE INDEX blobs_by_hash ON blobs (hash);"

    "CREATE TABLE states (conversation INTEGER NOT NULL, plugin TEXT NOT NULL,"
    "  sender TEXT NOT NULL, version INTEGER NOT NULL, time INTEGER NOT NULL, body BLOB,"
    "  PRIMARY KEY (conversation, plugin, sender)) WITHOUT ROWID;"

    /* The outbox, a row for each message to send. */
    "CREATE TABLE replies (id INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL,"
    "  state TEXT NOT NULL, time INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0,"
    "  error TEXT NOT NULL DEFAULT '', body BLOB NOT NULL);"
    "CREATE INDEX replies_open ON replies (state, conversation) WHERE state != 'sent';"

    /* The result of the attempt to answer a message. `id` is that message's seq. */
    "CREATE TABLE records (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, status TEXT NOT NULL,"
    "  retry_count INTEGER NOT NULL, error TEXT NOT NULL);"
    "CREATE INDEX records_open ON records (status) WHERE status != 'PASS';"

    "CREATE TABLE traces (id INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL,"
    "  time INTEGER NOT NULL, body BLOB NOT NULL);"
    "CREATE INDEX traces_in_order ON traces (conversation);"
    "CREATE TABLE activity (hour INTEGER NOT NULL, outcome TEXT NOT NULL, turns INTEGER NOT NULL,"
    "  tokens INTEGER NOT NULL, PRIMARY KEY (hour, outcome)) WITHOUT ROWID;"

    /* A counter's total is the sum of its hits, kept by triggers so that reading is cheap. */
    "CREATE TABLE counters (key TEXT PRIMARY KEY, total INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE hits (key TEXT NOT NULL, expires INTEGER NOT NULL, amount INTEGER NOT NULL,"
    "  once TEXT);"
    "CREATE INDEX hits_by_age ON hits (expires);"
    "CREATE INDEX hits_once ON hits (key, once) WHERE once IS NOT NULL;"
    "CREATE TRIGGER hit_added AFTER INSERT ON hits BEGIN"
    "  INSERT INTO counters VALUES (new.key, new.amount)"
    "    ON CONFLICT DO UPDATE SET total = total + new.amount; END;"
    "CREATE TRIGGER hit_expired AFTER DELETE ON hits BEGIN"
    "  INSERT INTO counters VALUES (old.key, -old.amount)"
    "    ON CONFLICT DO UPDATE SET total = total - old.amount;"
    "  DELETE FROM counters WHERE key = old.key AND total = 0; END;";

/* The bodies of the triggers that take a message or a document out of the vectors and the index. */
#define UNINDEX(item, scope, key)                                                 \
    " BEGIN DELETE FROM vectors WHERE item = " item ";"                           \
    " UPDATE word_blocks SET body = NULL WHERE typeof(body) != 'null' AND id = (" \
    "  SELECT id FROM word_blocks WHERE scope = " scope " AND last >= " key       \
    "  ORDER BY last LIMIT 1); END;"
#define UNINDEX_MESSAGE UNINDEX("old.seq", "old.conversation", "old.seq")
#define UNINDEX_DOCUMENT UNINDEX("-old.id", "-old.shelf", "old.id")

static const char version_2[] =
    /* Finds one person's state in every conversation, for `forget`. */
    "CREATE INDEX states_by_sender ON states (sender) WHERE sender != '';"

    /* Lists one plugin's state in every conversation. */
    "CREATE INDEX states_by_plugin ON states (plugin);"

    /* Work that one of a conversation's lanes has yet to do (chat/conversation/job.h). */
    "ALTER TABLE chores RENAME TO jobs;"
    "ALTER TABLE jobs ADD COLUMN lane TEXT NOT NULL DEFAULT 'turn';"
    "DROP INDEX chores_in_order;"
    "CREATE INDEX jobs_in_order ON jobs (conversation, lane);"

    /* The calls whose changes to plugins' state were stored ahead of their work. */
    "ALTER TABLE conversations ADD COLUMN early_calls BLOB;"

    /* No model or plugin may be shown a message whose seq is `reset_seq` or lower, and `reset_time`
       is when that was set. `persona` is the one that `set_persona` chose, or NULL, and
       `persona_time` is when it last chose. */
    "ALTER TABLE conversations ADD COLUMN reset_seq INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE conversations ADD COLUMN reset_time INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE conversations ADD COLUMN persona TEXT;"
    "ALTER TABLE conversations ADD COLUMN persona_time INTEGER NOT NULL DEFAULT 0;"

    /* What a replay needs in order to take the message in again. */
    "ALTER TABLE messages ADD COLUMN intake BLOB;"

    /* Where a trace stands among its conversation's messages (traces.h). */
    "ALTER TABLE traces ADD COLUMN seq INTEGER NOT NULL DEFAULT 0;"
    "CREATE INDEX traces_by_seq ON traces (conversation, seq);"

    /* Which messages a question shows (chat/conversation/context.h). */
    "ALTER TABLE passages ADD COLUMN first_seq INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE passages ADD COLUMN gap_seq INTEGER NOT NULL DEFAULT 0;"

    /* Since `time`, searches for the conversation `reader` have brought it what `source` holds. */
    "CREATE TABLE readers (source INTEGER NOT NULL, reader INTEGER NOT NULL,"
    "  time INTEGER NOT NULL, PRIMARY KEY (source, reader)) WITHOUT ROWID;"

    /* The time before which its adapter has asked for no further try, or 0. */
    "ALTER TABLE replies ADD COLUMN due INTEGER NOT NULL DEFAULT 0;"

    /* The messages that wait for an answer after a failure (records.h). In a private chat, a later
     * turn that passed has dealt with them. */
    "CREATE TABLE unanswered (seq INTEGER PRIMARY KEY, conversation INTEGER NOT NULL);"
    "CREATE INDEX unanswered_in_order ON unanswered (conversation);"
    "INSERT INTO unanswered SELECT seq, conversation FROM records r CROSS JOIN messages m"
    "  ON seq = r.id WHERE status != 'PASS' AND NOT (status = 'FAIL'"
    "  AND (SELECT chat_type FROM conversations WHERE id = m.conversation) IS 'private'"
    "  AND EXISTS (SELECT 1 FROM messages later CROSS JOIN records p ON p.id = later.seq"
    "   WHERE later.conversation = m.conversation AND later.seq > m.seq AND p.status = 'PASS'));"
    "CREATE TRIGGER record_deleted AFTER DELETE ON records BEGIN"
    "  DELETE FROM unanswered WHERE seq = old.id; END;"

    /* What model calls have used, by local day. Each call is also in a row of conversation 0, which
     * is never swept. `time` is that of the row's first call, and `cost` is NULL until a call has a
     * price. */
    "CREATE TABLE spending (id INTEGER PRIMARY KEY, time INTEGER NOT NULL,"
    "  conversation INTEGER NOT NULL, day TEXT NOT NULL, task TEXT NOT NULL,"
    "  calls INTEGER NOT NULL, estimated_calls INTEGER NOT NULL, unpriced_calls INTEGER NOT NULL,"
    "  prompt_tokens INTEGER NOT NULL, completion_tokens INTEGER NOT NULL,"
    "  cached_tokens INTEGER NOT NULL, cost REAL, UNIQUE (conversation, day, task));"
    "CREATE INDEX spending_by_day ON spending (day);"

    /* The blobs that a job, a reply or a conversation's turn still needs (holds.h). */
    "CREATE TABLE holds (holder TEXT NOT NULL, id INTEGER NOT NULL, blob INTEGER NOT NULL,"
    "  PRIMARY KEY (holder, id, blob)) WITHOUT ROWID;"
    "CREATE INDEX holds_by_blob ON holds (blob);"
    "CREATE TRIGGER job_deleted AFTER DELETE ON jobs BEGIN"
    "  DELETE FROM holds WHERE holder = 'job' AND id = old.id; END;"
    "CREATE TRIGGER reply_deleted AFTER DELETE ON replies BEGIN"
    "  DELETE FROM holds WHERE holder = 'reply' AND id = old.id; END;"

    /* The number in each person's label, the name that they last wrote under, and when a message
       last named them, to within a day (people.h). */
    "CREATE TABLE people (conversation INTEGER NOT NULL, sender TEXT NOT NULL,"
    "  number INTEGER NOT NULL, name TEXT NOT NULL, time INTEGER NOT NULL,"
    "  PRIMARY KEY (conversation, sender), UNIQUE (conversation, number)) WITHOUT ROWID;"

    /* Who has written where, under which name, and when last (directory.h). `folded` has the name
     * and the id, for finding them. One row of each person `is_latest`. */
    "CREATE TABLE writers (platform TEXT NOT NULL, sender TEXT NOT NULL,"
    "  conversation INTEGER NOT NULL, name TEXT NOT NULL, folded TEXT NOT NULL,"
    "  time INTEGER NOT NULL, is_latest INTEGER NOT NULL,"
    "  PRIMARY KEY (platform, sender, conversation)) WITHOUT ROWID;"
    "CREATE INDEX writers_by_conversation ON writers (conversation, time);"
    "CREATE INDEX writers_latest ON writers (time) WHERE is_latest;"

    /* Edits and recalls (revisions.h). */
    "CREATE TABLE revisions (id INTEGER PRIMARY KEY, conversation INTEGER NOT NULL,"
    "  seq INTEGER NOT NULL, turn INTEGER NOT NULL, change BLOB NOT NULL);"
    "CREATE INDEX revisions_by_turn ON revisions (conversation, turn);"
    "CREATE INDEX revisions_by_seq ON revisions (seq);"
    "CREATE TRIGGER message_deleted AFTER DELETE ON messages BEGIN"
    "  DELETE FROM revisions WHERE seq = old.seq; END;"

    /* The jobs of the method `schedule` (timers.h). */
    "CREATE TABLE timers (id INTEGER PRIMARY KEY AUTOINCREMENT, plugin TEXT NOT NULL,"
    "  key TEXT NOT NULL, superseded INTEGER NOT NULL DEFAULT 0, stream TEXT NOT NULL,"
    "  sender TEXT NOT NULL, cron TEXT NOT NULL, due INTEGER NOT NULL, next_try INTEGER NOT NULL,"
    "  tries INTEGER NOT NULL DEFAULT 0, data BLOB, UNIQUE (plugin, key, superseded));"
    "CREATE INDEX timers_in_order ON timers (plugin, next_try);"
    "CREATE INDEX timers_by_stream ON timers (stream, plugin, key);"
    "CREATE INDEX timers_by_sender ON timers (sender, plugin, key);"

    /* Vectors (vectors.h). A text that the model refuses has neither `numbers` nor a block. A
     * block's body has room for a fixed number of entries of `width` bytes, each a key and its
     * signs, or zeros. `start` is the number of bytes before a vector's entry. */
    "CREATE TABLE vectors (item INTEGER PRIMARY KEY, scope INTEGER NOT NULL,"
    "  space INTEGER NOT NULL, key INTEGER NOT NULL, block INTEGER, start INTEGER, numbers BLOB);"
    "CREATE INDEX vectors_in_order ON vectors (scope, space, key);"
    "CREATE TABLE sign_blocks (id INTEGER PRIMARY KEY, scope INTEGER NOT NULL,"
    "  space INTEGER NOT NULL, width INTEGER NOT NULL, used INTEGER NOT NULL,"
    "  live INTEGER NOT NULL, body BLOB NOT NULL);"
    "CREATE INDEX sign_blocks_in_order ON sign_blocks (scope, space);"
    "CREATE TRIGGER vector_deleted AFTER DELETE ON vectors BEGIN"
    "  DELETE FROM sign_blocks WHERE id = old.block AND live = 1;"
    "  UPDATE sign_blocks SET live = live - 1, body = CAST(substr(body, 1, old.start)"
    "   || zeroblob(width) || substr(body, old.start + width + 1) AS BLOB)"
    "   WHERE id = old.block; END;"

    /* What `save_document` has stored, a row for each part. A shelf holds one conversation's notes
     * and has no name, or it has a name and its conversation is 0. */
    "CREATE TABLE shelves (id INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL,"
    "  name TEXT NOT NULL, UNIQUE (conversation, name));"
    "CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, shelf INTEGER NOT NULL,"
    "  name TEXT NOT NULL, sender TEXT NOT NULL, time INTEGER NOT NULL, text TEXT NOT NULL);"
    "CREATE INDEX documents_in_order ON documents (shelf);"
    "CREATE INDEX documents_by_name ON documents (shelf, name);"

    /* The word index (word_index.h). All history begins as stale. A new part of a document extends
     * its shelf's last row if that is stale. */
    "CREATE TABLE word_blocks (id INTEGER PRIMARY KEY, scope INTEGER NOT NULL,"
    "  last INTEGER NOT NULL, body BLOB, UNIQUE (scope, last));"
    "CREATE INDEX word_blocks_stale ON word_blocks (scope, last) WHERE body IS NULL;"
    "INSERT INTO word_blocks (scope, last) SELECT * FROM (SELECT id,"
    "  (SELECT max(seq) FROM messages WHERE conversation = c.id) AS last FROM conversations c)"
    "  WHERE last;"

    /* Neither a vector nor an indexed word outlasts its text. Every message passes the second
       trigger, so it has no IN of three, for which SQLite would build a table each time. */
    "CREATE TRIGGER message_words_changed AFTER UPDATE OF body ON messages"
    "  WHEN new.body != old.body" UNINDEX_MESSAGE
    "CREATE TRIGGER message_hidden_or_shown AFTER UPDATE OF state ON messages"
    "  WHEN (new.state IN ('unread', 'history'))"
    "   != (old.state IN ('unread', 'history') OR old.state = 'new')" UNINDEX_MESSAGE
    "CREATE TRIGGER message_words_deleted AFTER DELETE ON messages" UNINDEX_MESSAGE
    "CREATE TRIGGER document_words_changed AFTER UPDATE ON documents" UNINDEX_DOCUMENT
    "CREATE TRIGGER document_words_deleted AFTER DELETE ON documents" UNINDEX_DOCUMENT
    "CREATE TRIGGER document_words_added AFTER INSERT ON documents BEGIN"
    "  DELETE FROM word_blocks WHERE scope = -new.shelf AND body IS NULL"
    "   AND last = (SELECT max(last) FROM word_blocks WHERE scope = -new.shelf);"
    "  INSERT INTO word_blocks (scope, last) VALUES (-new.shelf, new.id); END;"

    /* The people who are yet to be erased, and what the oldest erasure has found: conversations,
     * names and blobs (erasure.h). `untold` has the plugins that are yet to hear of one. */
    "CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT, platform TEXT NOT NULL,"
    "  sender TEXT NOT NULL, removed BLOB);"
    "CREATE TABLE erasing (kind TEXT NOT NULL, item NOT NULL, since INTEGER, first_seq INTEGER,"
    "  is_whole INTEGER, PRIMARY KEY (kind, item)) WITHOUT ROWID;"
    "CREATE TABLE untold (id INTEGER PRIMARY KEY AUTOINCREMENT, plugin TEXT NOT NULL,"
    "  time INTEGER NOT NULL, platform TEXT NOT NULL, sender TEXT NOT NULL,"
    "  UNIQUE (plugin, platform, sender));"
    "REPLACE INTO saved SELECT '" STORE_UNWIPED_KEY "', x'c3' FROM conversations LIMIT 1;"

    /* Version 1 counted only the tokens of turns, and knew no tasks. */
    "INSERT INTO saved SELECT * FROM (SELECT 'host:earlier_tokens', sum(tokens) AS tokens"
    "  FROM activity) WHERE tokens > 0;"

    /* The start of a local hour, which in some zones is no whole hour of UTC (activity.h). */
    "ALTER TABLE activity RENAME COLUMN hour TO time;"
    "UPDATE activity SET time = time * 3600000;"

    /* An empty map, so that version_2_rewrite has something to add to. */
    "UPDATE conversations SET memory = x'80' WHERE memory IS NULL;";

static const migration_step steps[] = {
    {.sql = version_1},
    {.sql = version_2, .function = version_2_rewrite},
};

/* The listings, `backup` and `replay` read a file without migrating it. A step that changes what
 * they read must raise `oldest_readable`. */
const migrations store_migrations = {steps, NDFC_COUNT(steps), .oldest_readable = 1};
