/* The silences that the config asks for: a bot or a chat that is switched off, and quiet hours. */
#ifndef HOST_CHAT_CONVERSATION_SILENCE_H
#define HOST_CHAT_CONVERSATION_SILENCE_H

#include "chat/conversation/run.h"

/* A sentence that names the setting which has switched the bot off there, or NULL if it is on. */
char *silence_why_off(const conversation *conversation);

/* Decides the run's outcome if a section has switched its chat off, and gives whether it has. */
bool silence_if_off(run *run);

/* The same if the run began in its chat's quiet hours. */
bool silence_if_quiet(run *run);

#endif
