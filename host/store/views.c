#include "store/views.h"

#include "store/sql.h"

/* Conversations are numbered from 1, so two share a slot only where there are more than this. */
enum {
    SLOTS = 16384
};

/* A message that is new, or unread beyond the view, is in no view yet. History may be in one
 * whatever its seq, so it is reported as 0. The triggers are temporary, since other programs that
 * write to the file lack the function. store_add_message reports new history itself, which spares
 * every other insert a trigger. */
static const char triggers[] =
    "CREATE TEMP TRIGGER view_changed AFTER UPDATE OF state, body ON messages"
    "  WHEN old.state != 'new' OR new.state = 'history' BEGIN"
    "  SELECT change_view(old.conversation,"
    "   iif('history' IN (old.state, new.state), 0, old.seq)); END;"
    "CREATE TEMP TRIGGER view_shortened AFTER DELETE ON messages BEGIN"
    "  SELECT change_view(old.conversation, 0); END;";

store_view store_last_view(const store *store, int64_t conversation)
{
    const store_view *view = store->views ? &store->views[conversation % SLOTS] : NULL;
    return view && view->conversation == conversation ? *view : (store_view){0};
}

void store_forget_view(store *store, int64_t conversation)
{
    if (store_last_view(store, conversation).id)
        store->views[conversation % SLOTS] = (store_view){0};
}

/* The ids go on from the time, since a plugin may outlive the host. */
void store_keep_view(store *store, store_view *view)
{
    int64_t now_us = clock_now_ms(store->clock) * 1000;
    view->id = store->view_id = store->view_id < now_us ? now_us : store->view_id + 1;
    if (!store->views)
        store->views = ndfc_alloc(SLOTS * sizeof *store->views);
    store->views[view->conversation % SLOTS] = *view;
}

static void change_view(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    store *store = sqlite3_user_data(call);
    int64_t conversation = sqlite3_value_int64(arguments[0]);
    if (sqlite3_value_int64(arguments[1]) <= store_last_view(store, conversation).unread_seq)
        store_forget_view(store, conversation);
}

bool store_watch_views(store *store)
{
    return !sqlite3_create_function(store->database, "change_view", 2, SQLITE_UTF8, store,
                                    change_view, NULL, NULL) &&
           !sqlite3_exec(store->database, triggers, NULL, NULL, NULL);
}

int64_t store_flush_oldest(store *store, int64_t conversation)
{
    int64_t seq = sql_number(store,
                             "SELECT min(seq) FROM messages INDEXED BY messages_open"
                             " WHERE conversation = ? AND state = 'unread'"
                             " AND state IN ('new', 'unread')",
                             WITH(NUMBER(conversation)));
    sql_write(store, "UPDATE OR FAIL messages SET state = 'history' WHERE seq = ?",
              WITH(NUMBER(seq)));
    return seq;
}

int64_t store_last_history_seq(store *store, int64_t conversation)
{
    return sql_number(store,
                      "SELECT seq FROM messages INDEXED BY messages_in_order"
                      " WHERE conversation = ? AND state = 'history' ORDER BY seq DESC LIMIT 1",
                      WITH(NUMBER(conversation)));
}
