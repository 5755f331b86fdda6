/* Regular expressions (PCRE2) over UTF-8, blind to letter case and bounded in the work they do. */
#ifndef PLUGINS_WORDS_PATTERN_H
#define PLUGINS_WORDS_PATTERN_H

#include <ndfc/text.h>

typedef struct pattern pattern;

typedef enum pattern_result {
    PATTERN_MISSED,
    PATTERN_FOUND,
    PATTERN_GAVE_UP, /* it would take too long to tell */
} pattern_result;

typedef struct span {
    const char *start;
    size_t size;
} span;

pattern *pattern_new(const char *source, ndfc_error *error);
void pattern_free(pattern *pattern);

/* Looks for the first match that starts at byte `from` or later. */
pattern_result pattern_find(pattern *pattern, span text, size_t from);

/* A group of the last match, which is group 0. One that took no part is empty. */
span pattern_group(const pattern *pattern, size_t group);

/* Adds to the source of a pattern `size` bytes that stand for themselves. */
void pattern_add_literal(ndfc_buffer *source, const char *text, size_t size);

span span_of(const char *text);

#endif
