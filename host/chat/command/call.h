/* The command lane's runs. A command is stored as begun before its plugin sees it. After a crash
 * such a command may have run, so it is not repeated, and its sender is told. */
#ifndef HOST_CHAT_COMMAND_CALL_H
#define HOST_CHAT_COMMAND_CALL_H

#include "chat/conversation/job.h"

/* Begins on the conversation's oldest command. A replay runs none. */
void command_begin(conversation *conversation, const ndfc_value *recorded);

char *command_title(const chat *chat, const job *job); /* such as "/help" */

#endif
