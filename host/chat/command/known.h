/* The commands that count. Those of the plugins that have served are stored, so that after a
 * restart a command whose plugin cannot start is still no talk for the model. */
#ifndef HOST_CHAT_COMMAND_KNOWN_H
#define HOST_CHAT_COMMAND_KNOWN_H

#include "chat/conversation/shared.h"

void known_commands_load(chat *chat);
void known_commands_update(chat *chat); /* when the plugins have changed */

bool known_commands_exist(const chat *chat);

/* The declaration of the command with this folded name, with `plugin`; or NULL. */
const ndfc_value *known_command(const chat *chat, const char *name);

#endif
