#include "store/directory.h"

#include "store/conversations.h"
#include "store/sql.h"

#define PLATFORM_OF_CONVERSATION \
    "(SELECT substr(stream, 1, instr(stream, ':') - 1) FROM conversations WHERE id = ?1)"

void store_note_writer(store *store, int64_t conversation, const char *sender, const char *name)
{
    const sql_argument *writer = WITH(NUMBER(conversation), TEXT(sender), TEXT(name), NOW(store));
    sql_write(store,
              "UPDATE writers SET is_latest = false"
              " WHERE platform = " PLATFORM_OF_CONVERSATION " AND sender = ?2 AND is_latest",
              writer);
    sql_write(store,
              "REPLACE INTO writers VALUES (" PLATFORM_OF_CONVERSATION
              ", ?2, ?1, ?3, fold(?3 || char(10) || ?2), ?4, true)",
              writer);
}

/* In the statements below, ?1 is the filter's `find` and ?2 its `stream`. */
#define MATCHES "instr(folded, fold(?1))"
#define IN_STREAM "conversation = (SELECT id FROM conversations WHERE stream = ?2)"

/* The two statements of a listing. */
typedef struct paged_query {
    const char *count;
    const char *list;
} paged_query;

/* Conversations */

#define NAMED "(?2 IS NULL OR stream = ?2) AND (?3 IS NULL OR instr(stream, ?3))"

#define CONVERSATIONS(condition)                                                      \
    {                                                                                 \
        "SELECT count(*) FROM conversations WHERE " condition,                        \
            "SELECT stream AS stream_id, chat_type, time / 1000.0 AS time, memory,"   \
            "  " STORE_MUTED_UNTIL ", " STORE_OWN_MUTE ","                            \
            "  (SELECT count(*) FROM messages INDEXED BY messages_open"               \
            "   WHERE conversation = c.id AND state IN ('new', 'unread')) AS unread," \
            "  (SELECT body FROM messages WHERE conversation = c.id"                  \
            "   AND state NOT IN ('recalled', 'erased')"                              \
            "   ORDER BY seq DESC LIMIT 1) AS last_message"                           \
            " FROM conversations c WHERE id IN (SELECT id FROM conversations"         \
            "   WHERE " condition " ORDER BY time DESC, id DESC LIMIT ?4 OFFSET ?5)"  \
            " ORDER BY time DESC, id DESC"                                            \
    }

/* The first must not name `writers`, since it also reads a file of version 1. */
static const paged_query *conversations_for(const store_filter *filter)
{
    static const paged_query named = CONVERSATIONS(NAMED);
    static const paged_query found = CONVERSATIONS(NAMED " AND " STORE_IS_FOUND("id", "?1"));
    return filter->find ? &found : &named;
}

int64_t store_count_conversations(store *store, const store_filter *filter)
{
    return sql_number(store, conversations_for(filter)->count,
                      WITH(TEXT(filter->find), TEXT(filter->stream), TEXT(filter->search)));
}

ndfc_value *store_list_conversations(store *store, const store_filter *filter)
{
    return sql_marked_rows(store, conversations_for(filter)->list,
                           WITH(TEXT(filter->find), TEXT(filter->stream), TEXT(filter->search),
                                NUMBER(filter->limit), NUMBER(filter->offset)));
}

ndfc_value *store_describe_conversation(store *store, const char *stream, const char *find)
{
    static const char facts[] =
        "SELECT (SELECT nullif(text_of(body, 'title'), '') FROM pages WHERE " IN_STREAM ")"
        " AS title, (SELECT count(*) FROM writers WHERE " IN_STREAM ") AS people";
    static const char latest[] =
        "SELECT name FROM writers WHERE " IN_STREAM " ORDER BY time DESC LIMIT 3";
    static const char matching_first[] =
        "SELECT name FROM writers WHERE " IN_STREAM " ORDER BY NOT " MATCHES ", time DESC LIMIT 3";
    if (!sql_number(store, "SELECT 1 FROM sqlite_schema WHERE name = 'writers'", NULL))
        return NULL;
    const sql_argument *wanted = WITH(TEXT(find), TEXT(stream));
    ndfc_value *description = sql_row(store, facts, wanted);
    if (description)
        ndfc_set_take(description, "names",
                      sql_rows(store, find ? matching_first : latest, wanted));
    return description;
}

/* People */

#define PEOPLE(condition)                                                               \
    {                                                                                   \
        "SELECT count(*) FROM writers w WHERE " condition,                              \
            "SELECT platform, sender AS sender_id, name AS sender_name,"                \
            "  time / 1000.0 AS time,"                                                  \
            "  (SELECT stream FROM conversations WHERE id = conversation) AS stream_id" \
            " FROM writers w WHERE " condition                                          \
            " ORDER BY w.time DESC, conversation DESC, sender DESC LIMIT ?5 OFFSET ?6"  \
    }

#define ON_PLATFORM "(?3 IS NULL OR platform = ?3)"
#define IS_WANTED "(?1 IS NULL OR " MATCHES ")"

/* A person may have another name in each group, and any of them finds the person. */
static const paged_query *people_for(const store_filter *filter)
{
    static const paged_query places =
        PEOPLE("platform = ?3 AND sender = ?4 AND (?2 IS NULL OR " IN_STREAM ") AND " IS_WANTED);
    static const paged_query members = PEOPLE(IN_STREAM " AND " ON_PLATFORM " AND " IS_WANTED);
    static const paged_query everyone =
        PEOPLE("is_latest AND " ON_PLATFORM " AND (?1 IS NULL OR EXISTS (SELECT 1 FROM writers"
               " WHERE platform = w.platform AND sender = w.sender AND " MATCHES "))");
    if (filter->sender)
        return &places;
    return filter->stream ? &members : &everyone;
}

int64_t store_count_people(store *store, const store_filter *filter)
{
    return sql_number(store, people_for(filter)->count,
                      WITH(TEXT(filter->find), TEXT(filter->stream), TEXT(filter->platform),
                           TEXT(filter->sender)));
}

ndfc_value *store_list_people(store *store, const store_filter *filter)
{
    return sql_rows(store, people_for(filter)->list,
                    WITH(TEXT(filter->find), TEXT(filter->stream), TEXT(filter->platform),
                         TEXT(filter->sender), NUMBER(filter->limit), NUMBER(filter->offset)));
}
