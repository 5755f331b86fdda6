/* Halo keeps comments and articles as HTML. free() what these return. */
#ifndef PLUGINS_HALO_HTML_H
#define PLUGINS_HALO_HTML_H

#include <stddef.h>

/* What a reader would see in the first `max_bytes` of `html`, with a line for each block. */
char *html_to_text(const char *html, size_t max_bytes);

/* A paragraph that shows `text` as it is. */
char *html_from_text(const char *text);

#endif
