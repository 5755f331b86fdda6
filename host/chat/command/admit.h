/* From a message that intake has shown to plugins, to a job for the command lane. */
#ifndef HOST_CHAT_COMMAND_ADMIT_H
#define HOST_CHAT_COMMAND_ADMIT_H

#include "chat/conversation/job.h"

/* The job for the command that the message holds. It has no `command` if there is none. */
job command_find(const conversation *conversation, const ndfc_value *message, int64_t seq);

/* Stores the job, as a refusal if its sender lacks the role. Past [limits] commands_per_minute it
 * stores none, and says why in the trace. */
void command_admit_take(conversation *conversation, job *job, trace *trace);

#endif
