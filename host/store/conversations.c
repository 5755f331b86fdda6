#include "store/conversations.h"

#include <stdlib.h>

#include "store/sql.h"
#include "store/values.h"

/* It selects `*` because a listing may read a file of version 1, which has no `early_calls`. */
ndfc_value *store_conversation(store *store, const char *stream)
{
    return sql_row(store,
                   "SELECT *, " STORE_MUTED_UNTIL ", " STORE_OWN_MUTE
                   " FROM conversations WHERE stream = ?",
                   WITH(TEXT(stream)));
}

int64_t store_add_conversation(store *store, const char *stream, const char *chat_type)
{
    return sql_insert(store, "INSERT INTO conversations (stream, chat_type, time) VALUES (?, ?, ?)",
                      WITH(TEXT(stream), TEXT(chat_type), NOW(store)));
}

void store_set_chat_type(store *store, int64_t conversation, const char *chat_type)
{
    sql_write(store, "UPDATE conversations SET chat_type = ? WHERE id = ?",
              WITH(TEXT(chat_type), NUMBER(conversation)));
}

void store_save_conversation(store *store, int64_t conversation, bool busy, int64_t kept_from,
                             const ndfc_value *memory)
{
    sql_write(
        store,
        "UPDATE conversations SET time = ?, busy = ?, kept_from = ?, memory = ? WHERE id = ?",
        WITH(NOW(store), NUMBER(busy), NUMBER(kept_from), VALUE(memory), NUMBER(conversation)));
}

void store_touch_conversation(store *store, int64_t conversation)
{
    sql_write(store, "UPDATE conversations SET time = max(time, ?) WHERE id = ?",
              WITH(NOW(store), NUMBER(conversation)));
}

void store_set_early_calls(store *store, int64_t conversation, const ndfc_value *early_calls)
{
    sql_write(store, "UPDATE conversations SET early_calls = ? WHERE id = ?",
              WITH(VALUE(early_calls), NUMBER(conversation)));
}

void store_set_mute(store *store, const char *stream, int64_t until_ms)
{
    char *key = ndfc_format(STORE_MUTE_KEY "%s", stream);
    ndfc_value *until = until_ms ? ndfc_int(until_ms) : NULL;
    store_save(store, key, until);
    ndfc_free(until);
    free(key);
}

void store_set_own_mute(store *store, const char *stream, const ndfc_value *mute)
{
    char *key = ndfc_format(STORE_OWN_MUTE_KEY "%s", stream);
    store_save(store, key, mute);
    free(key);
}

void store_set_persona(store *store, int64_t conversation, const char *persona, int64_t time_ms)
{
    sql_write(store, "UPDATE conversations SET persona = ?, persona_time = ? WHERE id = ?",
              WITH(TEXT(persona), NUMBER(time_ms), NUMBER(conversation)));
}

void store_set_reset(store *store, int64_t conversation, int64_t seq, int64_t time_ms)
{
    sql_write(store, "UPDATE conversations SET reset_seq = ?, reset_time = ? WHERE id = ?",
              WITH(NUMBER(seq), NUMBER(time_ms), NUMBER(conversation)));
}

ndfc_value *store_unfinished_streams(store *store)
{
    return sql_rows(store,
                    "SELECT stream FROM conversations WHERE busy OR id IN ("
                    "  SELECT conversation FROM messages WHERE state IN ('new', 'unread')"
                    "  UNION SELECT conversation FROM jobs)",
                    NULL);
}

ndfc_value *store_page(store *store, int64_t conversation)
{
    return sql_intact_row(store, "SELECT body FROM pages WHERE conversation = ?",
                          WITH(NUMBER(conversation)));
}

void store_set_page(store *store, int64_t conversation, const ndfc_value *page)
{
    sql_write(store, "REPLACE INTO pages VALUES (?, ?)", WITH(NUMBER(conversation), VALUE(page)));
}

ndfc_value *store_next_job(store *store, int64_t conversation, const char *lane)
{
    return sql_row(store,
                   "SELECT id, body FROM jobs WHERE conversation = ? AND lane = ?"
                   " ORDER BY id LIMIT 1",
                   WITH(NUMBER(conversation), TEXT(lane)));
}

int64_t store_count_jobs(store *store, int64_t conversation, const char *lane)
{
    return sql_number(store, "SELECT count(*) FROM jobs WHERE conversation = ? AND lane = ?",
                      WITH(NUMBER(conversation), TEXT(lane)));
}

int64_t store_add_job(store *store, int64_t conversation, const char *lane, const ndfc_value *body)
{
    return sql_insert(store, "INSERT INTO jobs (conversation, lane, body) VALUES (?, ?, ?)",
                      WITH(NUMBER(conversation), TEXT(lane), VALUE(body)));
}

void store_set_job(store *store, int64_t job, const ndfc_value *body)
{
    sql_write(store, "UPDATE jobs SET body = ? WHERE id = ?", WITH(VALUE(body), NUMBER(job)));
}

void store_remove_jobs(store *store, int64_t conversation, const char *lane)
{
    sql_write(store, "DELETE FROM jobs WHERE conversation = ? AND lane = ?",
              WITH(NUMBER(conversation), TEXT(lane)));
}

void store_remove_job(store *store, int64_t job)
{
    sql_write(store, "DELETE FROM jobs WHERE id = ?", WITH(NUMBER(job)));
}

ndfc_value *store_passages(store *store, int64_t conversation, int64_t first, int64_t end)
{
    return sql_rows(store,
                    "SELECT * FROM passages"
                    " WHERE conversation = ? AND number >= ? AND number < ? ORDER BY number",
                    WITH(NUMBER(conversation), NUMBER(first), NUMBER(end)));
}

void store_add_passage(store *store, int64_t conversation, int64_t number, int64_t role,
                       int64_t tokens, const char *json, int64_t first_seq, int64_t gap_seq)
{
    sql_write(store, "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
              WITH(NUMBER(conversation), NUMBER(number), NOW(store), NUMBER(role), NUMBER(tokens),
                   TEXT(json), NUMBER(first_seq), NUMBER(gap_seq)));
}

void store_touch_passages(store *store, int64_t conversation, int64_t first, int64_t end)
{
    sql_write(store,
              "UPDATE passages SET time = ? WHERE conversation = ? AND number >= ? AND number < ?",
              WITH(NOW(store), NUMBER(conversation), NUMBER(first), NUMBER(end)));
}

ndfc_value *store_state(store *store, int64_t conversation, const char *plugin, const char *sender,
                        int64_t version)
{
    return sql_row(store,
                   "SELECT body FROM states"
                   " WHERE conversation = ? AND plugin = ? AND sender = ? AND version = ?",
                   WITH(NUMBER(conversation), TEXT(plugin), TEXT(sender), NUMBER(version)));
}

void store_set_state(store *store, int64_t conversation, const char *plugin, const char *sender,
                     int64_t version, const ndfc_value *state)
{
    /* Unlike REPLACE, this leaves the index alone. */
    sql_write(store,
              "INSERT INTO states VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
              " ON CONFLICT DO UPDATE SET version = ?4, time = ?5, body = ?6",
              WITH(NUMBER(conversation), TEXT(plugin), TEXT(sender), NUMBER(version), NOW(store),
                   VALUE(state)));
}

ndfc_value *store_plugins_with_state(store *store, int64_t conversation)
{
    return sql_rows(store, "SELECT DISTINCT plugin FROM states WHERE conversation = ?",
                    WITH(NUMBER(conversation)));
}

int64_t store_forget(store *store, const char *plugin, const char *stream, const char *sender)
{
    static const char in_stream[] =
        "DELETE FROM states WHERE conversation = (SELECT id FROM conversations WHERE stream = ?2)"
        " AND plugin = coalesce(?1, plugin) AND sender = coalesce(?3, sender)";
    static const char everywhere[] =
        "DELETE FROM states WHERE sender = ?3 AND sender != '' AND plugin = coalesce(?1, plugin)";
    return sql_write(store, stream ? in_stream : everywhere,
                     WITH(TEXT(plugin), TEXT(stream), TEXT(sender)));
}
