/* People's labels, as in `Cy@3` and `[@3] Cy`, in what a model writes. They mean nothing to anyone
 * else. */
#ifndef HOST_SPEECH_LABELS_H
#define HOST_SPEECH_LABELS_H

#include <stddef.h>
#include <stdint.h>

/* The size of the label in brackets that starts here, or 0. `number` may be NULL. */
size_t label_size(const char *at, int64_t *number);

/* The number of the first such label in the text, or 0. */
int64_t label_in(const char *text);

/* The size of the `@3` that starts here, or 0. `number` may be NULL. */
size_t label_bare_size(const char *at, int64_t *number);

/* The start of the `@3` with which the text up to `end` ends, or else `end`. */
const char *label_before(const char *text, const char *end, int64_t *number);

/* Gives the name of the person with that number, to be freed; or NULL if there is none. */
typedef char *label_namer(const void *context, int64_t number);

/* A label becomes the name, unless that stands beside it. One that is nobody's is taken out.
 * `heads` are those of the chat lines that the model has read, which may hold former names. */
char *labels_to_names(const char *text, const char *heads, label_namer *name_of,
                      const void *context);

#endif
