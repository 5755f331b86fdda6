/* The intake lane's runs. Each tells plugins of one message: one that was posted, which then
 * becomes unread or history, one that was edited, or one that the bot has sent. That result and the
 * plugins' state are stored together, so each message counts once. Intake asks no model itself,
 * though a plugin's handler may. */
#ifndef HOST_CHAT_INBOX_INTAKE_H
#define HOST_CHAT_INBOX_INTAKE_H

#include "chat/conversation/shared.h"

void intake_begin(conversation *conversation, const ndfc_value *recorded);

#endif
