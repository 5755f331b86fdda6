/* Downloads the pictures and files of a message: bounded in number, size and time, and http(s)
 * only.
 *
 * A message's bytes stay in memory from its download until the host has stored it, so the download
 * waits until the message is the next that its conversation will post. A conversation therefore
 * loads one message at a time, and conversations take turns at one budget of bytes. */
#ifndef PLUGINS_KIT_MEDIA_H
#define PLUGINS_KIT_MEDIA_H

#include "plugins/kit/poster.h"

typedef struct kit_media kit_media;

typedef enum kit_media_source {
    /* Strangers chose the addresses, so none may be private unless the config allows it.
     * proto/net/guard.h describes that check, which is made again after each redirect. */
    KIT_MEDIA_ANYWHERE,
    /* The operator configured the server. It may be private, so no redirect is followed. */
    KIT_MEDIA_OWN_SERVER,
} kit_media_source;

void kit_media_limits(ndfc_plugin *plugin);  /* declares media_max_kb and media_timeout_ms */
void kit_media_options(ndfc_plugin *plugin); /* those, and media_allow_private */

size_t kit_media_max_bytes(const ndfc_plugin *plugin); /* of one file */

kit_media *kit_media_new(ndfc_plugin *plugin, kit_media_source source); /* in the start function */

/* Addresses that begin with `start` are on the operator's own server, whatever the source. They get
 * `bearer`, which may be NULL. Both must outlive `media`, and `start` must reach into the path. */
void kit_media_trust(kit_media *media, const char *start, const char *bearer);

/* Drops open downloads, leaving their places empty. Call it before kit_poster_free. */
void kit_media_free(kit_media *media);

/* Frees it too, but first posts each message with the files that it has so far. */
void kit_media_finish(kit_media *media);

/* Fills `place` with a `post` of these params. Each picture or attachment of the message, or of its
 * `quoted`, that has a "url" gets its "data" from there; it may also have a lower "max_bytes" than
 * the config's, and an "other_url" to try after HTTP 403. None of these reaches the host. A failure
 * is logged, without the address. A picture with no data becomes "[image]" at the end of the text,
 * and an attachment goes without. */
void kit_media_post_take(kit_media *media, kit_place *place, ndfc_value *params);

#endif
