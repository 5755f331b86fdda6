/* Timers: the jobs that plugins set with `schedule`, and when each is tried.
 *
 * They live in the store alone. One alarm is set for the soonest, and each look reads a few rows
 * for each plugin from an index. A plugin that is not serving is passed over, and none is given
 * more calls than it takes at once, so its other calls never wait behind a pile of timers. */
#ifndef HOST_CHAT_TIMERS_TIMERS_H
#define HOST_CHAT_TIMERS_TIMERS_H

#include "chat/conversation/shared.h"
#include "store/timers.h"

void timers_start(chat *chat);
void timers_stop(chat *chat); /* once the conversations are freed */

/* Call it when something that a timer waits for may have come, such as its plugin. */
void timers_reconsider(chat *chat);

/* Call it when the config has changed, and with it perhaps the time zone. */
void timers_reconfigure(chat *chat);

/* Both take the place of the timer with that plugin and key. `pid` is the process that asks.
 * timers_set returns when it is next due: the same cron again keeps its place. */
int64_t timers_set(chat *chat, const timer_row *wanted, int pid);
void timers_cancel(chat *chat, const char *plugin, const char *key, int pid);

#endif
