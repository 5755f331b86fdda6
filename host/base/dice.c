#include "base/dice.h"

#include <string.h>

/* The finalizer of SplitMix64. */
uint64_t dice_mix(uint64_t seed, uint64_t number)
{
    uint64_t mixed = seed + (number + 1) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

uint64_t dice_mix_bytes(uint64_t seed, const void *data, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + at, size - at < sizeof word ? size - at : sizeof word);
        seed = dice_mix(seed, word);
    }
    return dice_mix(seed, size);
}

uint64_t dice_mix_text(uint64_t seed, const char *text)
{
    return dice_mix_bytes(seed, text, strlen(text));
}

double dice_roll(uint64_t seed)
{
    return (double)(dice_mix(seed, 0) >> 11) * 0x1p-53;
}
