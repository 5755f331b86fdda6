/* The operator's say over drafts, and over replies that did not go out. */
#ifndef HOST_CHAT_OUTBOX_DRAFTS_H
#define HOST_CHAT_OUTBOX_DRAFTS_H

#include "chat/conversation/shared.h"

/* Each takes the params of its method. */
bool drafts_edit(chat *chat, const ndfc_value *params, ndfc_error *error);

/* These two deal with all the replies that `ids` lists, oldest first, or with none. */
typedef bool drafts_decision(chat *chat, const ndfc_value *params, int64_t *count,
                             ndfc_error *error);
drafts_decision drafts_approve, drafts_reject;

#endif
