/* Putting into words what new messages hold: a picture is described, a voice message transcribed
 * and a small text file read. It is done in the turn and not in intake, since it may take a model.
 *
 * The work on one message has a checkpoint of its own, so that a turn that begins again does not
 * repeat it. */
#ifndef HOST_CHAT_TURN_RECOGNITION_H
#define HOST_CHAT_TURN_RECOGNITION_H

#include "chat/conversation/run.h"
#include "store/messages.h"

/* Moves the collection's place on to the next item that needs it, or else past the last row. */
void recognition_find(run *run);

/* The row that holds that item, or NULL. */
message_row *recognition_row(const run *run);

/* These steps put one item into words, and then find the next. */
extern const step recognition_steps[];

#endif
