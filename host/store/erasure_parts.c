/* The one list of what erasure does. A new table that can hold people's words gets its parts here,
 * and any other is named in erasure_spared_tables. A test fails for a table that is in neither. */
#include "store/erasure_parts.h"

/* A row that fails the condition has no body, which spares decoding it. */
#define SCAN(table, key, columns, body, condition, among, rows)                                  \
    "SELECT " key " AS key, " columns ", iif(" condition ", " body ", NULL) AS body FROM " table \
    " WHERE " among " AND " key " > ?1 ORDER BY " key " LIMIT " rows

#define IS_ON_PLATFORM "instr(stream, ?7 || ':') = 1"
#define ON_PLATFORM \
    " AND (SELECT " IS_ON_PLATFORM " FROM conversations c WHERE c.id = conversation)"
#define HAS_ID(column) "instr(" column ", ?3)"
#define HAS(column, word) "instr(" column ", CAST(" word " AS BLOB))"
#define HAS_FOUND(kind) "EXISTS (SELECT 1 FROM erasing WHERE kind = '" kind "')"
#define HAS_REF(column) "instr(" column ", x'a3726566')" /* "ref" as msgpack */

const erasure_part erasure_parts[] = {
    /* These come first, so that none fires while the search goes on. */
    {"timers", ERASURE_SEARCH,
     SCAN("timers", "id",
          "sender, (SELECT id FROM conversations c WHERE c.stream = timers.stream) AS conversation",
          "coalesce(data, 0)", "(sender = ?4 OR " HAS("data", "?4") ") AND " IS_ON_PLATFORM, "true",
          "500"),
     erase_find_in_state},
    {"timers", ERASURE_SEARCH, NULL, erase_timers, "jobs"},

    {"messages", ERASURE_SEARCH,
     SCAN("messages", "seq",
          "conversation, time, seq, iif(" HAS_ID("posted") ", posted, NULL) AS posted", "body",
          "(" HAS_ID("body") " OR " HAS_ID("posted") ")" ON_PLATFORM, "true", "500"),
     erase_find_person},
    /* A forward gives only its authors' names, which the part before this has collected. */
    {"messages", ERASURE_SEARCH,
     SCAN("messages", "seq", "conversation, time, seq", "coalesce(posted, body)",
          HAS("coalesce(posted, body)", "'forward'") ON_PLATFORM, HAS_FOUND("name"), "1000"),
     erase_find_forward},
    {"traces", ERASURE_SEARCH,
     SCAN("traces", "id", "conversation, time", "body", HAS_ID("body") ON_PLATFORM, "true", "100"),
     erase_find_person},
    {"jobs", ERASURE_SEARCH,
     SCAN("jobs", "id", "conversation", "body", HAS_ID("body") ON_PLATFORM, "true", "500"),
     erase_find_person},
    {"replies", ERASURE_SEARCH,
     SCAN("replies", "id", "conversation, time", "body", HAS_ID("body") ON_PLATFORM, "true", "500"),
     erase_find_person},
    {"states", ERASURE_SEARCH,
     "SELECT conversation AS key, conversation, time, sender,"
     "  iif((sender = ?4 OR " HAS("body", "?4") ")" ON_PLATFORM ", coalesce(body, 0), NULL) AS body"
                                                " FROM states WHERE conversation > ?1 AND "
                                                "conversation <= coalesce((SELECT conversation"
                                                "  FROM states WHERE conversation > ?1 ORDER BY 1 "
                                                "LIMIT 1 OFFSET 500), 1 << 62) ORDER BY 1",
     erase_find_in_state},
    /* A note outlasts retention, so it may be all that is left of them there. */
    {"documents", ERASURE_SEARCH,
     "SELECT d.id AS key, conversation, time, sender, iif(true" ON_PLATFORM ", text, NULL) AS body"
     " FROM documents d CROSS JOIN shelves s ON s.id = shelf WHERE d.id > ?1"
     " ORDER BY d.id LIMIT 100",
     erase_find_note},
    {"conversations", ERASURE_SEARCH,
     SCAN("conversations", "id", "id AS conversation, time", "true",
          IS_ON_PLATFORM
          " AND (EXISTS (SELECT 1 FROM people WHERE conversation = id AND sender = ?4)"
          " OR EXISTS (SELECT 1 FROM writers"
          "  WHERE platform = ?7 AND sender = ?4 AND conversation = id)"
          " OR chat_type = 'private' AND substr(stream, -length(?4) - 1) = ':' || ?4)",
          "true", "500"),
     erase_find_conversation},

    {"messages", ERASURE_CONVERSATION,
     SCAN("messages INDEXED BY messages_in_order", "seq", "state", "body",
          "origin != 'own' AND state != 'erased'", "?8 AND conversation = ?2", "250"),
     erase_check_others},
    /* This also removes the revisions and records of each message that it erases. */
    {"messages", ERASURE_CONVERSATION,
     "SELECT seq AS key, conversation, posted, iif(state != 'erased', body, NULL) AS body"
     " FROM messages INDEXED BY messages_in_order"
     " WHERE conversation = ?2 AND seq > max(?1, iif(?8, 0, ?6 - 1)) ORDER BY seq LIMIT 200",
     erase_message, "messages"},
    /* What a model told a plugin about a later message may repeat them. */
    {"messages", ERASURE_CONVERSATION,
     "SELECT seq AS key, iif(instr(intake, CAST('steps' AS BLOB)), intake, NULL) AS body"
     " FROM messages INDEXED BY messages_in_order"
     " WHERE conversation = ?2 AND seq > max(?1, iif(?5, ?6, 0)) ORDER BY seq LIMIT 500",
     erase_answers},
    {"revisions", ERASURE_CONVERSATION},
    {"records", ERASURE_CONVERSATION},
    {"jobs", ERASURE_CONVERSATION,
     SCAN("jobs", "id", "conversation", "body", "true", "conversation = ?2", "100"), erase_job,
     "replies"},
    {"replies", ERASURE_CONVERSATION,
     SCAN("replies INDEXED BY replies_open", "id", "conversation, ?8 AS is_whole", "body", "true",
          "state != 'sent' AND conversation = ?2", "100"),
     erase_reply, "replies"},
    /* The reason for a rejection may say who muted the bot. */
    {"replies", ERASURE_CONVERSATION,
     "UPDATE replies SET error = '' WHERE id IN (SELECT id FROM replies WHERE state = 'rejected'"
     "  AND state != 'sent' AND conversation = ?2 AND error != '' LIMIT 200)"},
    {"timers", ERASURE_CONVERSATION,
     SCAN("timers", "id", "sender", "coalesce(data, 0)", "?8 OR " HAS("data", "?4"),
          "stream = (SELECT stream FROM conversations WHERE id = ?2)", "100"),
     erase_timer, "jobs"},
    {"states", ERASURE_CONVERSATION,
     "DELETE FROM states WHERE conversation = ?2 AND (?8 OR sender = ?4)", NULL, "states"},
    {"states", ERASURE_CONVERSATION,
     "SELECT 1 AS key, plugin, sender, body FROM states"
     " WHERE ?1 = 0 AND conversation = ?2 AND " HAS("body", "?4"),
     erase_state, "states"},
    /* This needs the name that the next part removes. */
    {"documents", ERASURE_CONVERSATION,
     SCAN("documents", "id",
          "sender, (SELECT name FROM people WHERE conversation = ?2 AND sender = ?4) AS known_as",
          "text", "true", "shelf = (SELECT id FROM shelves WHERE conversation = ?2 AND name = '')",
          "25"),
     erase_note, "notes"},
    /* The row stays, under a key that is nobody's id, so that its label is not given out again. */
    {"people", ERASURE_CONVERSATION,
     "UPDATE people SET sender = char(31) || number, name = ''"
     " WHERE conversation = ?2 AND sender = ?4"},
    {"writers", ERASURE_CONVERSATION,
     "DELETE FROM writers WHERE platform = ?7 AND sender = ?4 AND conversation = ?2"},
    {"word_blocks", ERASURE_CONVERSATION}, /* Triggers have emptied those that held their words. */
    {"vectors", ERASURE_CONVERSATION},     /* They have deleted these too. */
    {"sign_blocks", ERASURE_CONVERSATION},
    {"pages", ERASURE_CONVERSATION, "DELETE FROM pages WHERE conversation = ?2 AND ?8"},
    /* Any prompt since they came may show their lines, and any answer may repeat them. */
    {"traces", ERASURE_CONVERSATION,
     SCAN("traces INDEXED BY traces_in_order", "id", "time", "body", "?8 OR time >= ?5",
          "conversation = ?2", "50"),
     erase_trace, "traces"},
    {"passages", ERASURE_CONVERSATION,
     "DELETE FROM passages WHERE conversation = ?2 AND number IN (SELECT number FROM passages"
     "  WHERE conversation = ?2 ORDER BY number LIMIT 50)"},

    {"timers", ERASURE_REST, NULL, erase_timers, "jobs"},
    {"replies", ERASURE_REST,
     SCAN("replies", "id",
          "conversation, (SELECT is_whole FROM erasing"
          "  WHERE kind = 'conversation' AND item = conversation) AS is_whole",
          "body",
          "state = 'sent' AND conversation IN (SELECT item FROM erasing WHERE kind = "
          "'conversation')",
          HAS_FOUND("conversation"), "200"),
     erase_reply, "replies"},
    /* Why another's message failed may quote them. If it has gone, its conversation is unknown. */
    {"records", ERASURE_REST,
     SCAN("records", "id", "time", "true",
          "error != '' AND NOT EXISTS (SELECT 1 FROM messages WHERE seq = records.id AND NOT EXISTS"
          " (SELECT 1 FROM erasing WHERE kind = 'conversation' AND item = conversation"
          "  AND since <= records.time))",
          HAS_FOUND("conversation"), "500"),
     erase_error},
    {"conversations", ERASURE_REST,
     SCAN("conversations", "id", "time", "memory", "true", HAS_FOUND("blob"), "100"),
     erase_keep_files},
    {"traces", ERASURE_REST,
     SCAN("traces", "id", "time", "body", HAS_REF("body") " OR " HAS("body", "'brief'"),
          HAS_FOUND("blob"), "50"),
     erase_keep_files},
    {"messages", ERASURE_REST,
     SCAN("messages", "seq", "iif(" HAS_REF("posted") ", posted, NULL) AS posted", "body",
          HAS_REF("body") " OR " HAS_REF("posted"), HAS_FOUND("blob"), "500"),
     erase_keep_files},
    {"holds", ERASURE_REST}, /* They went with their jobs and replies. */
    {"blobs", ERASURE_REST,
     SCAN("erasing", "item", "kind", "true", "NOT EXISTS (SELECT 1 FROM holds WHERE blob = item)",
          "kind = 'blob'", "1"),
     erase_file, "files"},
    {"erasing", ERASURE_REST,
     "DELETE FROM erasing WHERE (kind, item) IN (SELECT kind, item FROM erasing LIMIT 500)"},
    {0},
};

const char *const erasure_spared_tables[] = {
    /* These hold only numbers. */
    "activity",
    "readers",
    "spending",
    "unanswered",
    /* Its names are plugins' own. */
    "shelves",
    /* A key may hold the person's id until its hits expire. If these went, an erasure would lift
     * every limit on that person. */
    "counters",
    "hits",
    /* Only a plugin knows what it has saved. chat/erasure/freeze.c takes the name out of a mute. */
    "saved",
    /* Their rows go when the work is done. */
    "erasures",
    "untold",
    NULL,
};
