/* Halo keeps comments and articles as HTML. free() what these return. */
#ifndef PLUGINS_HALO_HTML_H
#define PLUGINS_HALO_HTML_H

#include <stddef.h>

/* What a reader would see in the first `max_bytes` of `html`, with a line for each block. */
char *html_to_text(const char *html, size_t max_bytes);

/* A paragraph that shows `text` as it is. */
char *html_from_text(const char *text);

/* What follows `product` in the page's <meta name="generator">, to free(), or NULL. */
char *html_generator(const char *html, size_t size, const char *product);

#endif
