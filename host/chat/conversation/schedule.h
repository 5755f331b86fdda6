/* When each lane of a conversation acts, and when the conversation leaves memory. */
#ifndef HOST_CHAT_CONVERSATION_SCHEDULE_H
#define HOST_CHAT_CONVERSATION_SCHEDULE_H

#include "chat/conversation/shared.h"

/* Makes the conversation look for work when the loop next comes round. */
void conversation_schedule(conversation *conversation);

/* Takes it off the list of the scheduled, or of the idle. */
void conversation_unschedule(conversation *conversation);

#endif
