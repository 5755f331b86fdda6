/* What a turn is about: the words to search for, if it has any that are worth a search. */
#ifndef PLUGINS_MEMORY_TOPIC_H
#define PLUGINS_MEMORY_TOPIC_H

#include <ndfc/text.h>

/* These are lists of folded words. */
typedef struct topic_rule {
    ndfc_value *small_talk;
    ndfc_value *names; /* the bot's */
    ndfc_value *asking;
    ndfc_value *asking_first; /* words that make a question at the start of a clause */
    ndfc_value *asking_last;  /* and at its end */
} topic_rule;

/* Whether it has nothing but small talk, the bot's names, emoji and punctuation. */
bool topic_is_small_talk(const topic_rule *rule, const char *text);

/* Whether it has a question mark, or a word that makes a question or a request. */
bool topic_asks(const topic_rule *rule, const char *text);

/* The query for these unread messages, or "" if none is needed. free() it. */
char *topic_of(const topic_rule *rule, const ndfc_value *unreads, bool is_private);

#endif
