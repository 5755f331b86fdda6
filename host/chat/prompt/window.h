/* How much fits in the model's context window, and what is left out when it is full. */
#ifndef HOST_CHAT_PROMPT_WINDOW_H
#define HOST_CHAT_PROMPT_WINDOW_H

#include "chat/conversation/context.h"
#include "config/config.h"

/* Drops the oldest passages until the rest take at most `share` of the configured bounds: whole
 * exchanges first, then whole groups of a call and its results. The latest question and the latest
 * group always stay. False if nothing could go. */
bool window_trim(context *context, const config *config, double share);

/* How much of the configured bounds this takes: 1 is all. */
double window_share(const context *context, const config *config);
double window_share_of(int64_t tokens, size_t bytes, const config *config);

/* The texts, with the longest cut short so that together they take at most `share`. */
ndfc_value *window_fit_texts(const ndfc_value *texts, const config *config, double share);

#endif
