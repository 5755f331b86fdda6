/* The budget for media, [limits] media_bytes, which all conversations share.
 *
 * Pictures and sounds stay in the store until a run has been granted a claim for their size. The
 * run keeps the claim while it shows them to plugins and to a model. A run with no media claims
 * nothing, and never waits.
 *
 * A conversation has one turn, and so one claim, at a time. The queue is fair by bytes: each grant
 * credits every waiting claim with an equal part of its size, and the claim that is closest to
 * being covered goes next. So small claims go first, but cannot hold a large one back for ever. A
 * claim that is larger than the whole budget is granted alone. */
#ifndef HOST_CHAT_CONVERSATION_MEDIA_H
#define HOST_CHAT_CONVERSATION_MEDIA_H

#include "chat/conversation/shared.h"

/* Makes the run wait until there is room. The run must hold no claim yet. */
void media_await(run *run, int64_t bytes);

/* Ends the run's claim, granted or not, if it has one. */
void media_release(run *run);

#endif
