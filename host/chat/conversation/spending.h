/* Every model call ends here, whoever made it, and is counted once: in the store, and
 * towards plugins. */
#ifndef HOST_CHAT_CONVERSATION_SPENDING_H
#define HOST_CHAT_CONVERSATION_SPENDING_H

#include "chat/conversation/conversation.h"

/* Whom a call is charged to. Each may be NULL. */
typedef struct spender {
    conversation *conversation;
    const ndfc_value *message; /* says who the sender is */
} spender;

/* `noted` is from bill_note_request. It returns the call's bill, for the trace. */
ndfc_value *spending_count(chat *chat, spender spender, const ndfc_value *noted,
                           const model_answer *answer);

#endif
