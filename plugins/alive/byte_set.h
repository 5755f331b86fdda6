/* Which bytes occur in a text. Every message is searched for some hundreds of words, and most of
 * them can be ruled out much faster by a byte that the message lacks. */
#ifndef PLUGINS_ALIVE_BYTE_SET_H
#define PLUGINS_ALIVE_BYTE_SET_H

#include <stdbool.h>
#include <stdint.h>

typedef struct byte_set {
    bool has[UINT8_MAX + 1];
} byte_set;

static inline byte_set byte_set_of(const char *text)
{
    byte_set set = {0};
    for (; *text; text++)
        set.has[(uint8_t)*text] = true;
    return set;
}

static inline bool byte_set_has_all(const byte_set *set, const char *word)
{
    while (set->has[(uint8_t)*word])
        word++;
    return !*word;
}

#endif
