/* on_erase, for each subscriber until it has answered. The subscribers' names are saved, so that
 * one which is not running at the time is told when it comes back. */
#ifndef HOST_CHAT_ERASURE_TELLING_H
#define HOST_CHAT_ERASURE_TELLING_H

#include "chat/conversation/shared.h"

/* `told` runs after each answer. Starting again does nothing. */
void telling_start(chat *chat, void (*told)(struct chat *chat));
void telling_stop(chat *chat);

void telling_add(chat *chat, const char *platform, const char *sender);

/* Call it when a plugin has joined. */
void telling_reconsider(chat *chat);

bool telling_is_busy(const chat *chat); /* whether a call is in flight */

#endif
