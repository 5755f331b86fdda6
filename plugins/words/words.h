/* Finding words in text, in scripts with and without spaces. Needles and haystacks are folded
 * (ndfc_text_fold), so letter case and full-width forms make no difference. */
#ifndef PLUGINS_WORDS_WORDS_H
#define PLUGINS_WORDS_WORDS_H

#include <ndfc/text.h>

/* The code point at the start of `text` (0 at its end), and its size in bytes. */
size_t words_point(const char *text, int32_t *point);
int32_t words_point_at(const char *text); /* the code point alone */

/* The start of the code point that ends at `at`, which must be past the start of `text`. */
const char *words_step_back(const char *text, const char *at);

/* The code point that ends at `at`, or 0 if `at` is the start of `text`. */
int32_t words_point_before(const char *text, const char *at);

bool words_is_space(int32_t point);
bool words_is_letter(int32_t point); /* or a digit */

/* A letter of a script that puts spaces between its words. */
bool words_is_spaced_letter(int32_t point);

/* Whether a word may begin or end at `at`: anywhere but between two spaced letters. */
bool words_is_boundary(const char *text, const char *at);

/* The first place at or after `from` where `word` stands whole in `text`, or NULL. */
const char *words_find(const char *text, const char *from, const char *word);

/* The first of `words` that stands whole in `text`, that starts it, or that ends at `at` (spaces
 * aside). Each gives NULL if there is none. */
const char *words_any(const ndfc_value *words, const char *text);
const char *words_starting(const ndfc_value *words, const char *text);
const char *words_ending(const ndfc_value *words, const char *text, const char *at);

/* As much of the text as fits in `size` bytes, folded. free() it. */
char *words_fold_start(const char *text, size_t size);

/* Whether the two are the same once they are folded. */
bool words_are_same(const char *left, const char *right);

/* Adds `word` to the list, folded and trimmed, unless that leaves nothing. */
void words_add(ndfc_value *words, const char *word);
ndfc_value *words_fold_all(const ndfc_value *texts);

/* The list `key` of every language in `phrases`, merged. Commas and lines separate entries. */
ndfc_value *words_of_phrases(const ndfc_value *phrases, const char *key);

/* The name and the aliases in the `bot` of `init`. */
ndfc_value *words_of_bot(const ndfc_value *bot);

/* The phrases of the bot's language, from the params of `init`. */
const ndfc_value *words_language(const ndfc_value *setup);

/* The phrase of the first of `keys` that the language has, or "". */
const char *words_first_phrase_take(const ndfc_value *language, ndfc_value *keys);

/* The phrase `key` of one language with `values` filled in. free() the result. */
char *words_say_take(const ndfc_value *language, const char *key, ndfc_value *values);

/* Someone's text, cut to `limit` bytes and quoted so that in a prompt it can start no line of its
 * own. */
ndfc_value *words_quote(const char *text, size_t limit);

#endif
