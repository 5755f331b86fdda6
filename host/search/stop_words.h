/* The words of English and Chinese that say nothing of what a question is about. */
#ifndef HOST_SEARCH_STOP_WORDS_H
#define HOST_SEARCH_STOP_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* `word` is in lower case. In Chinese it is one character or two. */
bool is_stop_word(const char *word, size_t size);

/* These say a little, but turn up in talk of any subject. A collection's own counts cannot show
 * that: "today" is rare in a manual. */
bool is_everyday_word(const char *word, size_t size);

#endif
