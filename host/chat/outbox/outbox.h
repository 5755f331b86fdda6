/* Putting replies into the outbox, and into the history once they are sent. */
#ifndef HOST_CHAT_OUTBOX_OUTBOX_H
#define HOST_CHAT_OUTBOX_OUTBOX_H

#include "chat/conversation/conversation.h"
#include "chat/outbox/reply.h"
#include "store/messages.h"

/* A draft is one row. A reply that is queued is a row for each of its parts, and its attachments go
 * with the last. Both give the id of the first row. */
int64_t outbox_add_draft(conversation *conversation, const reply *reply);
int64_t outbox_queue(conversation *conversation, const reply *reply);

/* The message that a sent reply becomes. `platform_id` is empty if the adapter gave none. */
ndfc_value *outbox_message_of(const chat *chat, const reply *reply, const char *reply_id,
                              const char *platform_id);

/* Adds that message to the history, and leaves intake a job to tell plugins of it. */
void outbox_add_to_history(conversation *conversation, const message_row *row);

#endif
