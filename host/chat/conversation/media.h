/* The budget for media, [limits] media_bytes, which all conversations share.
 *
 * Pictures and sounds stay in the store until a run is granted its claim for their size. It keeps
 * that while it shows them to plugins and to a model. A run with no media claims nothing, and never
 * waits.
 *
 * A conversation has one turn, and so one claim, at a time. Those that wait are served as if
 * they shared the bytes granted meanwhile in equal parts: a small one goes before large ones, and a
 * large one is passed over only until its share has reached its size. One that is larger than the
 * whole budget is granted alone. */
#ifndef HOST_CHAT_CONVERSATION_MEDIA_H
#define HOST_CHAT_CONVERSATION_MEDIA_H

#include "chat/conversation/shared.h"

/* Makes the run wait until there is room. The run must hold no claim yet. */
void media_await(run *run, int64_t bytes);

/* Ends the run's claim, granted or not, if it has one. */
void media_release(run *run);

#endif
