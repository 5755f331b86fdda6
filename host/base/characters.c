#include "base/characters.h"

size_t size_of_characters(const char *text, int64_t characters)
{
    size_t size = 0;
    for (; text[size]; size++)
        if ((text[size] & 0xc0) != 0x80 && characters-- <= 0)
            break;
    return size;
}

/* No tokenizer is at hand. Most give about one token for four letters, or for one CJK character. */
int64_t estimate_tokens(const char *text)
{
    int64_t twelfths = 11;
    for (const char *byte = text; *byte; byte++)
        twelfths += (unsigned char)*byte < 0x80 ? 3 : 4;
    return twelfths / 12;
}
