/* What a turn notes in the records of its messages (store/records.h). */
#ifndef HOST_CHAT_TURN_RECORDS_H
#define HOST_CHAT_TURN_RECORDS_H

#include "chat/conversation/run.h"

/* Each of the subject's messages is to be tried again, or has failed. */
void records_note_failure(store *store, const subject *subject, record_status status,
                          int64_t retry_count, const char *error);

/* The gate could not let the turn through. Each new message for the bot has failed. */
void records_note_refusal(const run *run);

/* The turn has dealt with its messages. If it has spoken, it has also answered the earlier ones
 * that the same person wrote and that its prompt still showed. */
void records_note_success(run *run);

/* Takes out of a manual job the messages that another turn has dealt with while it waited. */
void records_narrow_job(run *run);

/* The turn ends without asking the model, so the messages of a manual job wait no longer. */
void records_fail_job(const run *run);

#endif
