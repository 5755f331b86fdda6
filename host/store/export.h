/* All history, for a reader beside the host. */
#ifndef HOST_STORE_EXPORT_H
#define HOST_STORE_EXPORT_H

#include "store/store.h"

/* The next few messages with a seq above `after` and up to `last`, of one conversation or with 0 of
 * all, as [{seq, stream_id, chat_type, state, message}]. One that cannot be decoded has `damaged`
 * and no message. */
ndfc_value *store_export_messages(store *store, int64_t conversation, int64_t after, int64_t last);

#endif
