/* The commands that the bot's plugins have, as the chat offers them beside its own. */
#ifndef HOST_CLI_CHAT_BOT_COMMANDS_H
#define HOST_CLI_CHAT_BOT_COMMANDS_H

#include "cli/chat/session.h"

/* Their names and aliases, folded, each after a slash. */
ndfc_value *bot_commands_names(session *session);

/* Whether the text starts as one of them would. */
bool bot_commands_may_be(const session *session, const char *text);

/* Lists them. One that the chat's `own` names hide is shown as it must be typed. */
void bot_commands_print(session *session, const ndfc_value *own, int column);

#endif
