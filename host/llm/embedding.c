#include "llm/embedding.h"

#include <endian.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

#include "llm/apis/api.h"

enum {
    MAX_DIMENSIONS = 16384
};

char *embedding_url(const char *base_url)
{
    static const api embeddings = {.version = "", .route = "/embeddings"};
    return api_url(&embeddings, base_url);
}

ndfc_value *embedding_request(const ndfc_value *texts, const char *model, const ndfc_value *body,
                              bool wants_lists)
{
    ndfc_value *request = ndfc_map();
    if (!wants_lists)
        ndfc_set_take(request, "encoding_format", ndfc_text("base64"));
    ndfc_set_all(request, body);
    ndfc_unset(request, "temperature");
    ndfc_unset(request, "max_tokens");
    ndfc_unset(request, "stream");
    ndfc_set_take(request, "model", ndfc_text(model));
    ndfc_set(request, "input", texts);
    return request;
}

size_t embedding_size(const ndfc_value *vector)
{
    return ndfc_size(vector) / sizeof(float);
}

float embedding_at(const ndfc_value *vector, size_t index)
{
    uint32_t bits = 0;
    memcpy(&bits, (const char *)ndfc_as_bytes(vector) + index * sizeof bits, sizeof bits);
    bits = le32toh(bits);
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

double embedding_similarity(const ndfc_value *first, const ndfc_value *second)
{
    double product = 0, first_squares = 0, second_squares = 0;
    size_t size = embedding_size(first) == embedding_size(second) ? embedding_size(first) : 0;
    for (size_t i = 0; i < size; i++) {
        double one = embedding_at(first, i), other = embedding_at(second, i);
        product += one * other;
        first_squares += one * one;
        second_squares += other * other;
    }
    return product != 0 ? product / sqrt(first_squares * second_squares) : 0;
}

static ndfc_value *quantize(const ndfc_value *vector)
{
    size_t size = embedding_size(vector);
    float largest = FLT_MIN;
    for (size_t i = 0; i < size; i++)
        largest = fmaxf(largest, fabsf(embedding_at(vector, i)));
    int8_t *numbers = ndfc_alloc(size);
    for (size_t i = 0; i < size; i++)
        numbers[i] = (int8_t)lrintf(embedding_at(vector, i) / largest * INT8_MAX);
    ndfc_value *bytes = ndfc_bytes(numbers, size);
    free(numbers);
    return bytes;
}

ndfc_value *embedding_quantize(const ndfc_value *vectors)
{
    return ndfc_transform(vectors, quantize);
}

/* What is no number is packed as NaN, which is_vector then finds. */
static ndfc_value *pack(const ndfc_value *list)
{
    ndfc_buffer packed = {0};
    for (size_t i = 0; i < ndfc_count(list); i++) {
        ndfc_type type = ndfc_type_of(ndfc_at(list, i));
        bool is_number = type == NDFC_TYPE_FLOAT || type == NDFC_TYPE_INT;
        float number = is_number ? (float)ndfc_as_float(ndfc_at(list, i)) : NAN;
        uint32_t bits = 0;
        memcpy(&bits, &number, sizeof bits);
        bits = htole32(bits);
        ndfc_buffer_add(&packed, &bits, sizeof bits);
    }
    ndfc_value *vector = packed.size ? ndfc_bytes(packed.data, packed.size) : NULL;
    free(packed.data);
    return vector;
}

static bool is_vector(const ndfc_value *vector)
{
    size_t size = embedding_size(vector);
    if (!size || size > MAX_DIMENSIONS || ndfc_size(vector) % sizeof(float))
        return false;
    for (size_t i = 0; i < size; i++)
        if (!isfinite(embedding_at(vector, i)))
            return false;
    return true;
}

/* `found` has a place for each text. An item with no `index` belongs where it stands. */
static bool read_item(const ndfc_value *item, size_t position, ndfc_value **found, size_t count,
                      ndfc_error *error)
{
    const ndfc_value *index = ndfc_get(item, "index");
    size_t place = index ? (size_t)ndfc_as_int(index) : position;
    if (place >= count || found[place])
        return ndfc_fail(error, "the answer's `index` fields do not number the texts");
    const ndfc_value *given = ndfc_get(item, "embedding");
    found[place] =
        ndfc_type_of(given) == NDFC_TYPE_LIST ? pack(given) : ndfc_from_base64(ndfc_as_text(given));
    return is_vector(found[place]) ||
           ndfc_fail(error, "an `embedding` of the answer is not 1 to %d finite numbers",
                     MAX_DIMENSIONS);
}

ndfc_value *embedding_vectors(const ndfc_value *data, size_t count, ndfc_error *error)
{
    if (ndfc_type_of(data) != NDFC_TYPE_LIST) {
        ndfc_fail(error,
                  "the answer is not JSON with a list as `data` (most base_urls end in /v1)");
        return NULL;
    }
    bool is_whole =
        ndfc_count(data) == count ||
        ndfc_fail(error, "the answer has %zu vectors for %zu texts", ndfc_count(data), count);
    ndfc_value **found = ndfc_alloc((count + 1) * sizeof(ndfc_value *));
    for (size_t i = 0; is_whole && i < count; i++)
        is_whole = read_item(ndfc_at(data, i), i, found, count, error);
    for (size_t i = 1; is_whole && i < count; i++)
        is_whole = ndfc_size(found[i]) == ndfc_size(found[0]) ||
                   ndfc_fail(error, "the answer's vectors differ in length");
    ndfc_value *vectors = ndfc_list();
    for (size_t i = 0; i < count; i++)
        ndfc_push_take(vectors, found[i]);
    free((void *)found);
    if (!is_whole)
        ndfc_replace_take(&vectors, NULL);
    return vectors;
}
