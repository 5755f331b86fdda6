/* The `reply` and `attachments` that a handler returns for a command, a timer or a notice. Such a
 * reply is sent whole and unreviewed, and is stored in one checkpoint with the plugins' state. */
#ifndef HOST_CHAT_OUTBOX_HANDLER_REPLY_H
#define HOST_CHAT_OUTBOX_HANDLER_REPLY_H

#include "chat/conversation/run.h"

/* Puts them in the run's job. It fails if they are too large to send. */
bool handler_reply_read(run *run, const seam *seam, ndfc_error *error);

/* The same, but if there is nothing to send it decides the trace, and returns false. The trace
 * calls the event `what`. */
bool handler_reply_accept(run *run, const seam *seam, const char *what);

/* Accepts the job's reply for the outbox. `at` may be NULL. */
void handler_reply_queue(run *run, const char *at);

#endif
