/* How a message sounds, by the word lists of every language, and whether it may go unanswered. */
#ifndef PLUGINS_ALIVE_TONE_H
#define PLUGINS_ALIVE_TONE_H

#include <ndfc/value.h>

typedef enum tone {
    TONE_PLAIN,
    TONE_PITY, /* for the bot */
    TONE_INSULT,
    TONE_PRAISE,
} tone;

/* The lists that the functions below need, out of the `phrases` of `init`. */
ndfc_value *tone_lists(const ndfc_value *phrases);

/* The first of pity, insult and praise that is there and not denied: "not stupid" is no insult. */
tone tone_of(const ndfc_value *lists, const char *folded);

/* Whether the sender says that they are in distress. */
bool tone_is_distress(const ndfc_value *lists, const char *folded);

/* Whether all of `unreads` together are at most `max_chars` characters, with no picture and no
 * word of pity, distress or a plea for help, denied or not. */
bool tone_allows_silence(const ndfc_value *lists, const ndfc_value *unreads, size_t max_chars);

#endif
