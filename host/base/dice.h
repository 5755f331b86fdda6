/* Repeatable randomness. Each number is a pure function of a seed and of what the number is for, so
 * it does not depend on how conversations interleave. Not for secrets. */
#ifndef HOST_BASE_DICE_H
#define HOST_BASE_DICE_H

#include <stddef.h>
#include <stdint.h>

uint64_t dice_mix(uint64_t seed, uint64_t number);
uint64_t dice_mix_bytes(uint64_t seed, const void *data, size_t size);
uint64_t dice_mix_text(uint64_t seed, const char *text);

/* From 0 up to, but not including, 1. */
double dice_roll(uint64_t seed);

#endif
