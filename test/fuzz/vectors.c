/* What an embedding model answered, from the body to the signs that a search reads. */
#include <math.h>

#include "fuzz.h"
#include "llm/embedding.h"
#include "llm/response.h"
#include "search/vector.h"

static void check_vectors(const ndfc_value *given)
{
    ndfc_value *vectors = embedding_quantize(given);
    vector_centre centre;
    vector_find_centre(&centre, vectors);
    vector_guide guide;
    vector_make_guide(&guide, ndfc_at(vectors, 0), &centre);
    int32_t own_guess = 0;
    for (size_t i = 0; i < ndfc_count(vectors); i++) {
        REQUIRE(fabs(embedding_similarity(ndfc_at(given, 0), ndfc_at(given, i))) <= 1.001);
        REQUIRE(fabsf(vector_cosine(ndfc_at(vectors, 0), ndfc_at(vectors, i))) <= 1.001F);
        ndfc_value *signs = vector_signs(ndfc_at(vectors, i), &centre);
        REQUIRE(ndfc_size(signs) == guide.size);
        int32_t guess = vector_guess(&guide, ndfc_as_bytes(signs));
        own_guess = i ? own_guess : guess;
        REQUIRE(guess <= own_guess);
        ndfc_free(signs);
    }
    ndfc_free(vectors);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t count = 1; count <= 3; count++) {
        response read = response_of_vectors(200, (const char *)data, size, count);
        const char *reason = read.fault.reason.text;
        if (read.fault.kind == FAULT_NONE) {
            REQUIRE(ndfc_count(read.vectors) == count);
            check_vectors(read.vectors);
        } else {
            REQUIRE(!read.vectors && *reason && !strpbrk(reason, "\r\n"));
        }
        response_clear(&read);
    }
    return 0;
}
