#include "store/export.h"

#include "store/sql.h"

#define SELECT_NEXT(condition)                                                         \
    "SELECT seq, stream AS stream_id, chat_type, state, body AS message FROM messages" \
    " CROSS JOIN conversations c ON c.id = conversation WHERE " condition              \
    " AND seq > ?2 AND seq <= ?3 AND state != 'erased' ORDER BY seq LIMIT 100"

ndfc_value *store_export_messages(store *store, int64_t conversation, int64_t after, int64_t last)
{
    return sql_marked_rows(store,
                           conversation ? SELECT_NEXT("conversation = ?1") : SELECT_NEXT("1"),
                           WITH(NUMBER(conversation), NUMBER(after), NUMBER(last)));
}
