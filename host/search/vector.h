/* Vectors as they are stored and compared. Pure.
 *
 * A vector is bytes: a signed one for each dimension, at any scale. Its signs are a bit for each of
 * the first dimensions, which tells on which side of the references' centre it lies. They are small
 * enough for a search to read them all. */
#ifndef HOST_SEARCH_VECTOR_H
#define HOST_SEARCH_VECTOR_H

#include <ndfc/value.h>

enum {
    VECTOR_MOST_SIGNS = 384,
    VECTOR_MOST_SIGN_BYTES = VECTOR_MOST_SIGNS / 8,
};

/* Some models put all texts far to one side, where their signs would hardly differ. */
typedef struct vector_centre {
    float at[VECTOR_MOST_SIGNS];
} vector_centre;

/* `references` is a list of vectors. */
void vector_find_centre(vector_centre *centre, const ndfc_value *references);

ndfc_value *vector_signs(const ndfc_value *vector, const vector_centre *centre);

/* From -1 to 1. It is 0 if their sizes differ, or one is all zeros. */
float vector_cosine(const ndfc_value *first, const ndfc_value *second);

/* What each value of each byte of signs adds to a guess at the nearness to one query. */
typedef struct vector_guide {
    size_t size; /* of signs, in bytes */
    int16_t worth[VECTOR_MOST_SIGN_BYTES][256];
} vector_guide;

void vector_make_guide(vector_guide *guide, const ndfc_value *query, const vector_centre *centre);

/* Higher is nearer. `signs` has guide->size bytes. */
int32_t vector_guess(const vector_guide *guide, const uint8_t *signs);

#endif
