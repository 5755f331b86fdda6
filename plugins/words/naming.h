/* Whether a message holds one of the bot's names, though it may have no real mention. */
#ifndef PLUGINS_WORDS_NAMING_H
#define PLUGINS_WORDS_NAMING_H

#include <ndfc/value.h>

/* `names` are folded. What is spoken counts, and a longer word or someone's @nickname does not. */
bool naming_is_in(const ndfc_value *names, const ndfc_value *message);

#endif
