/* Downloads the pictures of a message from addresses that strangers chose: bounded in number, size
 * and time, http(s) only, and from no private address unless the config allows it.
 * proto/net/guard.h describes that check, which is made again after each redirect. */
#ifndef PLUGINS_KIT_MEDIA_H
#define PLUGINS_KIT_MEDIA_H

#include "plugins/kit/poster.h"

typedef struct kit_media kit_media;

void kit_media_limits(ndfc_plugin *plugin);  /* declares media_max_kb and media_timeout_ms */
void kit_media_options(ndfc_plugin *plugin); /* those, and media_allow_private */

kit_media *kit_media_new(ndfc_plugin *plugin); /* in the start function */
void kit_media_free(kit_media *media); /* drops open downloads, leaving their places empty */

/* Frees it too, but first posts each message with the pictures that it has so far. */
void kit_media_finish(kit_media *media);

/* Downloads `urls`, a list of texts, into the "images" of the message in `params`, then fills
 * `place` with that `post`. A picture that cannot be had is logged, without its address, and
 * becomes "[image]" at the end of the text. */
void kit_media_post_take(kit_media *media, kit_place *place, ndfc_value *params, ndfc_value *urls);

/* The same for files on the server that the operator configured. It may be private, so no redirect
 * is followed. */
void kit_media_post_own_take(kit_media *media, kit_place *place, ndfc_value *params,
                             ndfc_value *urls);

/* A copy of the params of a `post`, with "[image]" added to the text `count` times. */
ndfc_value *kit_media_mark_missing(const ndfc_value *params, size_t count);

#endif
