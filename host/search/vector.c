#include "search/vector.h"

#include <math.h>

enum {
    GUESS_SCALE = 2000 /* Eight differences of up to 2 must fit in 16 bits. */
};

static int64_t product(const ndfc_value *first, const ndfc_value *second)
{
    const int8_t *one = ndfc_as_bytes(first);
    const int8_t *other = ndfc_as_bytes(second);
    size_t size = ndfc_size(first);
    int64_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += (int32_t)(one[i] * other[i]);
    return sum;
}

float vector_cosine(const ndfc_value *first, const ndfc_value *second)
{
    int64_t shared = ndfc_size(first) == ndfc_size(second) ? product(first, second) : 0;
    if (!shared)
        return 0;
    return (float)((double)shared /
                   sqrt((double)product(first, first) * (double)product(second, second)));
}

/* Fills `scaled` with the first dimensions as they are at length 1, and returns how many. */
static size_t scale(const ndfc_value *vector, float *scaled)
{
    const int8_t *numbers = ndfc_as_bytes(vector);
    size_t count = ndfc_size(vector) < VECTOR_MOST_SIGNS ? ndfc_size(vector) : VECTOR_MOST_SIGNS;
    float length = fmaxf(sqrtf((float)product(vector, vector)), 1);
    for (size_t i = 0; i < count; i++)
        scaled[i] = (float)numbers[i] / length;
    return count;
}

void vector_find_centre(vector_centre *centre, const ndfc_value *references)
{
    *centre = (vector_centre){0};
    float scaled[VECTOR_MOST_SIGNS];
    for (size_t each = 0; each < ndfc_count(references); each++) {
        size_t count = scale(ndfc_at(references, each), scaled);
        for (size_t i = 0; i < count; i++)
            centre->at[i] += scaled[i] / (float)ndfc_count(references);
    }
}

ndfc_value *vector_signs(const ndfc_value *vector, const vector_centre *centre)
{
    float scaled[VECTOR_MOST_SIGNS];
    size_t count = scale(vector, scaled);
    uint8_t signs[VECTOR_MOST_SIGN_BYTES] = {0};
    for (size_t i = 0; i < count; i++)
        signs[i / 8] |= (uint8_t)((scaled[i] > centre->at[i]) << (i % 8));
    return ndfc_bytes(signs, (count + 7) / 8);
}

void vector_make_guide(vector_guide *guide, const ndfc_value *query, const vector_centre *centre)
{
    float scaled[VECTOR_MOST_SIGNS] = {0};
    guide->size = (scale(query, scaled) + 7) / 8;
    for (size_t byte = 0; byte < guide->size; byte++) {
        int16_t *worth = guide->worth[byte];
        worth[0] = 0;
        for (size_t bit = 0; bit < 8; bit++) {
            size_t i = (8 * byte) + bit;
            long step = lrintf((scaled[i] - centre->at[i]) * GUESS_SCALE);
            for (size_t lower = 0; lower < 1U << bit; lower++)
                worth[(1U << bit) + lower] = (int16_t)(worth[lower] + step);
        }
    }
}

int32_t vector_guess(const vector_guide *guide, const uint8_t *signs)
{
    int32_t sum = 0;
#pragma GCC unroll 8
    for (size_t byte = 0; byte < guide->size; byte++)
        sum += guide->worth[byte][signs[byte]];
    return sum;
}
