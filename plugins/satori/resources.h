/* Where the bytes of a picture, a sound or a file are to be had. */
#ifndef PLUGINS_SATORI_RESOURCES_H
#define PLUGINS_SATORI_RESOURCES_H

#include <ndfc/value.h>

typedef struct resources {
    const char *api;              /* URL/v1/. What is fetched from below it gets the token. */
    const ndfc_value *proxy_urls; /* the starts of the web addresses that it fetches for us */
    size_t max_bytes;             /* of one file */
} resources;

/* Gives `file` the "data" of a data: address, or a "url" for kit_media, or neither if `source` is
 * not to be fetched. With a `limit` of 0, only max_bytes applies. */
void resources_locate(const resources *self, ndfc_value *file, const char *source, size_t limit);

#endif
