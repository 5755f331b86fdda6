/* Limits that settings give in characters or in tokens. */
#ifndef HOST_BASE_CHARACTERS_H
#define HOST_BASE_CHARACTERS_H

#include <stddef.h>
#include <stdint.h>

/* The size in bytes of the text's first so many code points. None if that is not positive. */
size_t size_of_characters(const char *text, int64_t characters);

int64_t estimate_tokens(const char *text);

#endif
