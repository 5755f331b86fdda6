/* The rules that look at one conversation: which comments are for the bot, and how many rounds it
 * may go. `config` is the plugin's, and `params` are the event's. */
#ifndef PLUGINS_GUARD_THREAD_H
#define PLUGINS_GUARD_THREAD_H

#include <ndfc/value.h>

/* At `on_message_received`, after the wake word: why this comment is ignored, or NULL. */
const char *thread_ignores(const ndfc_value *config, const ndfc_value *params);

/* At `preprocess`: the state that follows from these unread messages. */
ndfc_value *thread_update(const ndfc_value *config, const ndfc_value *state,
                          const ndfc_value *params);

/* At `flush_unreads`: the state after a turn that reads several people, or NULL for any other. */
ndfc_value *thread_restart(const ndfc_value *params);

/* Given that state, why the bot has had enough rounds, or NULL. */
ndfc_value *thread_refuses(const ndfc_value *config, const ndfc_value *state,
                           const ndfc_value *params);

/* At `review_reply`: the state after it. However much a turn says, it is one round. The first
 * round tells whose streak it is. */
ndfc_value *thread_answer(const ndfc_value *state, const ndfc_value *params);

#endif
