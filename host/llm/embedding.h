/* Vectors for texts, as OpenAI's /embeddings has it. Pure. */
#ifndef HOST_LLM_EMBEDDING_H
#define HOST_LLM_EMBEDDING_H

#include <ndfc/value.h>

char *embedding_url(const char *base_url);

/* The request. `body` holds the task's own fields. Base64 is a quarter as long as a list of numbers
 * and far quicker to read, so it is asked for unless the endpoint `wants_lists`. */
ndfc_value *embedding_request(const ndfc_value *texts, const char *model, const ndfc_value *body,
                              bool wants_lists);

/* The `vectors` of model_answer from a response's `data`, for `count` texts; or NULL. */
ndfc_value *embedding_vectors(const ndfc_value *data, size_t count, ndfc_error *error);

/* Reading one of those vectors. */
size_t embedding_size(const ndfc_value *vector);
float embedding_at(const ndfc_value *vector, size_t index);

/* For a list of them, a list in the form of search/vector.h. */
ndfc_value *embedding_quantize(const ndfc_value *vectors);

/* The cosine, from -1 to 1. It is 0 if their sizes differ, or one is all zeros. */
double embedding_similarity(const ndfc_value *first, const ndfc_value *second);

#endif
