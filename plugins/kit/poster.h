/* Hands messages to the host, in order within each conversation. An error with the code `again` is
 * retried with back-off and holds up that conversation alone. Any other refusal is logged, and the
 * message is dropped. */
#ifndef PLUGINS_KIT_POSTER_H
#define PLUGINS_KIT_POSTER_H

#include <ndfc.h>

enum {
    KIT_POSTER_FULL = 20000, /* waiting places */
};

typedef struct kit_poster kit_poster;
typedef struct kit_place kit_place;

kit_poster *kit_poster_new(ndfc_plugin *plugin);
void kit_poster_free(kit_poster *poster); /* in the stop function; its places go with it */

/* `method` is "post", "recall", "edit" or "notify", as a literal; `params` holds "stream_id". */
void kit_post_take(kit_poster *poster, const char *method, ndfc_value *params);

/* Keeps a place in the queue for a message that is not ready, such as one whose pictures are
 * loading. Fill it once; NULL params give it up. */
kit_place *kit_poster_reserve(kit_poster *poster, const char *stream_id);
void kit_place_fill_take(kit_place *place, const char *method, ndfc_value *params);

/* For an empty place: `is_first` runs once the host has all that stood before it, which may be at
 * once, and `is_answered` just before the place is freed. NULL for both ends the watch. */
typedef void kit_place_news(void *context);
void kit_place_watch(kit_place *place, kit_place_news *is_first, kit_place_news *is_answered,
                     void *context);

/* Places that the host has not yet answered. A source that cannot be paused bounds this itself. */
size_t kit_poster_waiting(const kit_poster *poster);

/* Calls `pause` with true when the poster has become full, and with false when it has some room
 * again. It must not use the poster. NULL ends the watch. */
void kit_poster_on_full(kit_poster *poster, void (*pause)(void *context, bool is_paused),
                        void *context);

/* Calls `drained` once, as soon as nothing is waiting, which may be before this returns. That is
 * the moment to save a position. */
void kit_poster_when_drained(kit_poster *poster, void (*drained)(void *context), void *context);

/* In the leave function: the plugin leaves once the host has every message and `drained` has run.
 * It logs how many it could not hand over. */
void kit_poster_finish(kit_poster *poster);

#endif
