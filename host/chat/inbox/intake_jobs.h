/* Intake's jobs: telling plugins of a message that the bot has sent, and of an edit. */
#ifndef HOST_CHAT_INBOX_INTAKE_JOBS_H
#define HOST_CHAT_INBOX_INTAKE_JOBS_H

#include "chat/conversation/shared.h"

/* Begins on the oldest. False if there is none, or if a new message must be taken in first. */
bool intake_jobs_begin(conversation *conversation);

#endif
