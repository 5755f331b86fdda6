/* What says nothing: "thanksss", "哈哈哈哈", a QQ face. Texts and words are folded. */
#ifndef PLUGINS_WORDS_FILLER_H
#define PLUGINS_WORDS_FILLER_H

#include <ndfc/value.h>

/* Writes spaces over each "[face: NAME]", which is how the OneBot adapter spells an emoji. */
void filler_blank_faces(char *text);

/* Whether a short text has no letters but those of these words, which may be repeated or drawn
 * out. `more` may be NULL. */
bool filler_is_all(const char *text, const ndfc_value *words, const ndfc_value *more);

#endif
