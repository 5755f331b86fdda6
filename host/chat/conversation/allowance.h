/* The budget for media, [limits] media_bytes, which all conversations share.
 *
 * Pictures and sounds stay in the store until a run has an allowance for their size. It keeps that
 * while it shows them to plugins and to a model. A run with no media needs none, and never waits.
 *
 * A conversation has one turn, and so one allowance, at a time. Those that wait are served as if
 * they shared the bytes granted meanwhile in equal parts: a small one goes before large ones, and a
 * large one is passed over only until its share has reached its size. One that is larger than the
 * whole budget is granted alone. */
#ifndef HOST_CHAT_CONVERSATION_ALLOWANCE_H
#define HOST_CHAT_CONVERSATION_ALLOWANCE_H

#include "chat/conversation/shared.h"

/* Makes the run wait until there is room. The run must hold no allowance yet. */
void allowance_await(run *run, int64_t bytes);

/* Gives back the run's allowance or its place in the queue, if it has either. */
void allowance_end(run *run);

#endif
