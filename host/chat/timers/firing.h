/* A firing: one try at handing a timer to its plugin. It stores nothing until the answer comes.
 * Then the reply, the plugin's state and the timer's next time are one checkpoint.
 *
 * That of a timer with a stream is a run in a lane of its own, so nothing else in the conversation
 * waits for a slow handler. One with no stream is a bare call. */
#ifndef HOST_CHAT_TIMERS_FIRING_H
#define HOST_CHAT_TIMERS_FIRING_H

#include "chat/conversation/shared.h"

typedef void firing_ended(chat *chat);

/* False if it is under way already, or its lane is taken. */
bool firing_begin(chat *chat, int64_t id, const char *stream, firing_ended *ended);

/* Begins the run for the lane's stored job, which only a replay leaves there. */
void firing_replay(conversation *conversation, const ndfc_value *recorded);

/* Whether this process has the timer's call, and has yet to answer it. */
bool firing_is_with(chat *chat, int64_t id, int pid);

/* Ends the timer's firing, unless the plugin has its call already. */
void firing_withdraw(chat *chat, int64_t id);

int64_t firings_count(const chat *chat, const char *plugin);
void firings_cancel(chat *chat);

#endif
