/* Edits and recalls: changes to a message after it was posted.
 *
 * An edit comes here from the intake lane, and a recall at once. The stored message changes, and a
 * turn that is still preparing with it begins again. The change is also noted, under the number of
 * the first turn that can read it. That turn corrects the message's line in the context
 * (prompt/corrections.h), and a replay makes the change before it. */
#ifndef HOST_CHAT_INBOX_REVISIONS_H
#define HOST_CHAT_INBOX_REVISIONS_H

#include "chat/conversation/conversation.h"
#include "store/messages.h"

void revisions_edit(conversation *conversation, int64_t seq, const char *text);

/* These two take the message out of the history, and out of the messages that quote it. */
void revisions_recall(conversation *conversation, const message_row *row);
void revisions_withhold(conversation *conversation, const message_row *row);

/* Applies the message's edits to a copy that was read before them, so that storing the copy does
 * not undo them. */
void revisions_catch_up(const chat *chat, int64_t seq, ndfc_value **message);

/* Makes a change that another store has noted. */
void revisions_repeat(conversation *conversation, int64_t seq, const ndfc_value *change);

#endif
