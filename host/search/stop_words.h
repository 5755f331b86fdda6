/* The words of English and Chinese that say nothing of what a question is about. */
#ifndef HOST_SEARCH_STOP_WORDS_H
#define HOST_SEARCH_STOP_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* `word` is in lower case. In Chinese it is one character or two. */
bool is_stop_word(const char *word, size_t size);

#endif
