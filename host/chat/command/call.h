/* The command lane's runs. A command is marked, and that is stored, before its plugin sees it. One
 * that is found so marked after a crash may have run, so its sender is told and it is not repeated.
 */
#ifndef HOST_CHAT_COMMAND_CALL_H
#define HOST_CHAT_COMMAND_CALL_H

#include "chat/conversation/job.h"

/* Begins on the conversation's oldest command. A replay runs none. */
void command_begin(conversation *conversation, const ndfc_value *recorded);

char *command_title(const chat *chat, const job *job); /* such as "/help" */

#endif
