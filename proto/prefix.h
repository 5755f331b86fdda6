/* How a text starts. */
#ifndef PROTO_PREFIX_H
#define PROTO_PREFIX_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

static inline bool has_prefix(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline bool has_prefix_in_any_case(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* What follows `start`, or NULL. `text` may be NULL too, so that calls can be chained. */
static inline const char *after_prefix(const char *text, const char *start)
{
    return text && has_prefix(text, start) ? text + strlen(start) : NULL;
}

static inline const char *after_prefix_in_any_case(const char *text, const char *start)
{
    return text && has_prefix_in_any_case(text, start) ? text + strlen(start) : NULL;
}

#endif
