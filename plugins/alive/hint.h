/* The bot's state in words, for the end of one turn's prompt. No number reaches the model.
 * `language` is the phrases of the bot's language. free() what is returned. */
#ifndef PLUGINS_ALIVE_HINT_H
#define PLUGINS_ALIVE_HINT_H

#include "plugins/alive/feelings.h"

/* Whom the bot is answering. */
typedef struct hint_person {
    const char *name; /* "" for nobody */
    const ndfc_value *impressions;
    bool distressed; /* if so the bot is gentle, whatever its mood and their intimacy */
} hint_person;

char *hint_state(const ndfc_value *language, const feelings *feelings, const hint_person *person);

/* `tool` is the name of the tool that pauses, or NULL if the model has none. */
char *hint_pace(const ndfc_value *language, const char *tool);

#endif
