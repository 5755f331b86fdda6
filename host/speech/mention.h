/* Tells a tag or a name that a sentence speaks of, as in "the <think> tag", from one that the model
 * has let slip. It goes by the words on either side, in English and Chinese. */
#ifndef HOST_SPEECH_MENTION_H
#define HOST_SPEECH_MENTION_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the words before this place in `text` lead up to it. */
bool is_introduced(const char *text, const char *at);

/* Whether a sentence holds the `size` bytes at this place, and goes on after them. */
bool is_spoken_of(const char *text, const char *at, size_t size);

#endif
