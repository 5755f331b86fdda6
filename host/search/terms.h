/* Splits text into the terms by which it is found. Case, width and accents make no difference.
 *
 * A word is stemmed as English and hashed. Chinese, Japanese and other scripts that leave no spaces
 * between words give a term for each character, as does an emoji. A search finds their words as
 * pairs of neighbours. Terms are stored, so a change here needs a migration that renews the index.
 */
#ifndef HOST_SEARCH_TERMS_H
#define HOST_SEARCH_TERMS_H

#include <sqlite3.h>

#include <ndfc/value.h>

/* Never 0. */
typedef uint32_t term;

#define TERM_IS_CHARACTER 0x80000000U /* then the low bits are its code point */
#define TERM_IS_JOINED 0x40000000U    /* nothing stands between it and the character before it */

typedef struct splitter splitter;

/* It borrows the tokenizer of this connection's FTS5, and fails if there is none. */
splitter *splitter_new(sqlite3 *database, ndfc_error *error);
void splitter_free(splitter *splitter);

/* `written` is the word or the character, in lower case and not stemmed. It has no zero byte. */
typedef void term_found(void *context, term term, const char *written, size_t size);
void splitter_split(splitter *splitter, const char *text, size_t size, term_found *found,
                    void *context);

#endif
