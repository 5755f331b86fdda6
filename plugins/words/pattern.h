/* Regular expressions (PCRE2) over UTF-8. They ignore letter case, and their work is bounded. */
#ifndef PLUGINS_WORDS_PATTERN_H
#define PLUGINS_WORDS_PATTERN_H

#include <ndfc/text.h>

typedef struct pattern pattern;

typedef enum pattern_result {
    PATTERN_MISSED,
    PATTERN_FOUND,
    PATTERN_GAVE_UP, /* the search reached its limit of steps */
} pattern_result;

typedef struct span {
    const char *start;
    size_t size;
} span;

pattern *pattern_new(const char *source, ndfc_error *error);
void pattern_free(pattern *pattern);

/* Looks for the first match that starts at byte `from` or later. */
pattern_result pattern_find(pattern *pattern, span text, size_t from);

/* A group of the last match; group 0 is the whole match. An unmatched group is empty. */
span pattern_group(const pattern *pattern, size_t group);

/* Adds `size` bytes to the source of a pattern, escaped so that they match literally. */
void pattern_add_literal(ndfc_buffer *source, const char *text, size_t size);

span span_of(const char *text);

#endif
