/* The tools that a session's model is offered: the three parts of the step `inject_usables`. */
#ifndef HOST_CHAT_PROMPT_TOOLSET_H
#define HOST_CHAT_PROMPT_TOOLSET_H

#include "chat/conversation/run.h"

ndfc_value *toolset_propose(run *run);

/* The default: the host's actions and the plugins' tools, as far as the chat allows them. */
void toolset_gather(run *run, seam *seam);

/* Puts what the handlers have left into the brief. */
void toolset_accept(run *run, const seam *seam);

#endif
