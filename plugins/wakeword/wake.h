/* Whether a message starts with a persona's wake word, and what it says without it. */
#ifndef PLUGINS_WAKEWORD_WAKE_H
#define PLUGINS_WAKEWORD_WAKE_H

#include <ndfc/value.h>

typedef struct wake_words wake_words;

/* `personas` as in `init`. Two with one word are an error. */
wake_words *wake_words_new(const ndfc_value *personas, const char *bot_name, ndfc_error *error);
void wake_words_free(wake_words *words);
size_t wake_words_count(const wake_words *words);

/* The message with the word removed and the persona's id in `extra.woke`, or NULL if it wakes
 * nobody. If nothing else is left, its text becomes `greeting`. It is marked as a mention, because
 * without the word the model could not tell that it is addressed. */
ndfc_value *wake_message(const wake_words *words, const ndfc_value *message, const char *greeting);

#endif
