/* The questions to the whole room that nobody has answered, which are judged when a lull comes. */
#ifndef PLUGINS_ATTENTION_LULL_H
#define PLUGINS_ATTENTION_LULL_H

#include "plugins/attention/room.h"

/* The lists of prompts/LANGUAGE/attention.ini, folded. */
typedef struct lull_words {
    ndfc_value *to_room;
    ndfc_value *asks;
    ndfc_value *asks_first;
    ndfc_value *asks_last;
    ndfc_value *reactions;
} lull_words;

lull_words lull_words_of(const ndfc_value *phrases);
void lull_words_clear(lull_words *words);

/* The ids of those that are unread and were written at `since` or later, oldest first. It leaves
 * out the ids in `judged`, and what the sub-agent was asked about when it came. */
ndfc_value *lull_open_questions(const room *room, const lull_words *words, const ndfc_value *config,
                                const ndfc_value *judged, double since);

/* Those of the ids in `open` that ask everyone in so many words, and have waited this long by the
 * time of the latest message. A busy room may never have a lull. */
ndfc_value *lull_overdue(const room *room, const lull_words *words, const ndfc_value *open,
                         double seconds);

#endif
