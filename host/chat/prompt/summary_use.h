/* What a turn does with the rolling summary (conversation/summary.h): it queues passages, puts the
 * summary in the prompt, and forgets one that must not be read any more. It never waits for one. */
#ifndef HOST_CHAT_PROMPT_SUMMARY_USE_H
#define HOST_CHAT_PROMPT_SUMMARY_USE_H

#include "chat/conversation/run.h"

/* These two stand around a turn's corrections, which may give the passages new numbers. The first
 * gives how many of them have been queued. `lines` are the corrections, or NULL. */
size_t summary_count_queued(const conversation *conversation);
void summary_begin_turn(run *run, size_t queued, const ndfc_value *lines);

/* Notes that so many are still queued, once context_replace has given them new numbers. */
void summary_keep_queued(conversation *conversation, size_t queued);

/* The provider refuses the pieces with these hashes. */
void summary_note_withheld(run *run, const ndfc_value *hashes);

/* The context has been trimmed, and began with the passage `first` before that. */
void summary_note_trim(run *run, int64_t first);

/* Readies the summary for a request, and queues passages if the context has nearly filled `room`.
 */
void summary_prepare(run *run, double room);

/* Takes it out of a prompt that is too long. False if there is none. */
bool summary_drop(run *run);

/* The messages with the text in front of the first that the user wrote. It is no message of its
 * own, so roles still alternate. */
ndfc_value *summary_put_into(const ndfc_value *messages, const char *text);

#endif
