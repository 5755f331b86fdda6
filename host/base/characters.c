#include "base/characters.h"

size_t size_of_characters(const char *text, int64_t characters)
{
    size_t size = 0;
    for (; text[size]; size++)
        if ((text[size] & 0xc0) != 0x80 && characters-- <= 0)
            break;
    return size;
}
