/* What has been done to messages since plugins first saw them. A revision is deleted with its
 * message. Turns are counted as a session's `turns` counts them. */
#ifndef HOST_STORE_REVISIONS_H
#define HOST_STORE_REVISIONS_H

#include "store/store.h"

#define REVISION_WAS_KEY "was" /* in a change: the text that the message had before it */

/* `turn` is the first one that reads the message with this change. */
void store_add_revision(store *store, int64_t conversation, int64_t seq, int64_t turn,
                        const ndfc_value *change);

/* The changes to one message, oldest first. */
ndfc_value *store_changes_to(store *store, int64_t seq);

/* The seqs of the latest messages that were revised for the turns after `after`, up to `last`. */
ndfc_value *store_revised_seqs(store *store, int64_t conversation, int64_t after, int64_t last,
                               int64_t limit);

bool store_is_revised_after(store *store, int64_t conversation, int64_t turn);
int64_t store_last_revision(store *store);

/* For a replay: {stream_id, message, seq}, as it read when that revision was the last; or NULL. */
ndfc_value *store_message_as_of(store *store, int64_t seq, int64_t revision);

/* For a replay: the first {id, seq, turn, change} with an id above `after`, or NULL. */
ndfc_value *store_next_revision(store *store, int64_t conversation, int64_t after);

#endif
