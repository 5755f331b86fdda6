/* Carries out the stored erasures, one at a time and in pieces. docs/erasure.md says what goes.
 *
 * Each is a search, then one conversation after another (freeze.h), then the files. Plugins are
 * told next (telling.h), so that what they delete in the store leaves the disk with the rest, when
 * the log is wiped. Only then are those who asked answered. */
#ifndef HOST_CHAT_ERASURE_ERASER_H
#define HOST_CHAT_ERASURE_ERASER_H

#include "chat/conversation/shared.h"

/* Has it look for work, and go on until there is none. The chat need not have been started. */
void eraser_start(chat *chat);

/* What is unfinished stays in the store. */
void eraser_stop(chat *chat);

#endif
