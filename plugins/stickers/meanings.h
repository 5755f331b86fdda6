/* What a picture means, from the words that the operator or the model has chosen. A meaning is
 * folded text with single spaces, such as "happy cat" or "开心". Each function adds to a list. */
#ifndef PLUGINS_STICKERS_MEANINGS_H
#define PLUGINS_STICKERS_MEANINGS_H

#include <ndfc/value.h>

/* Commas and the like separate meanings. So does any gap beside a script that needs no spaces. */
void meanings_add_words(ndfc_value *meanings, const char *words);

/* The same for the name of a file or folder, less its numbers: "happy_2" and "happy (3)" are both
 * "happy", and "a3f9c0" means nothing. */
void meanings_add_name(ndfc_value *meanings, const char *name);

#endif
