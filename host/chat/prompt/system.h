/* What the system prompt says: who the bot is, where it is, and how it is to speak. */
#ifndef HOST_CHAT_PROMPT_SYSTEM_H
#define HOST_CHAT_PROMPT_SYSTEM_H

#include "chat/conversation/run.h"

/* The values for the phrase `system`. */
ndfc_value *system_values(const run *run, bool has_tools);

#endif
