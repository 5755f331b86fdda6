/* The life that every adapter has in common. It checks its settings, starts, hangs up and stops,
 * and in between it has a deliverer and a poster. It reloads stop-first, since a platform allows an
 * account one connection. */
#ifndef PLUGINS_KIT_ADAPTER_H
#define PLUGINS_KIT_ADAPTER_H

#include "plugins/kit/deliverer.h"
#include "plugins/kit/poster.h"
#include "plugins/kit/typing.h"

/* What one adapter does. `self` is its own struct, which is also the context of the plugin and of
 * each piece. */
typedef struct kit_platform {
    const char *name; /* of the plugin and of the platform */
    const char *description;
    const char *accepts; /* kinds of attachment, as "image audio file"; or NULL */
    ndfc_handler *deliver;
    kit_send_piece *send_piece;
    ndfc_handler *call_platform; /* may be NULL */
    kit_typing typing;           /* if it has a `show`, the adapter gets the option `typing` */

    /* Reads the settings and touches nothing outside, for this is all that a dry `init` runs. */
    bool (*check)(void *self, ndfc_error *error);
    bool (*start)(void *self, ndfc_error *error);

    /* Stops or resumes reading, as in kit_poster_on_full. May be NULL. */
    void (*pause)(void *self, bool is_paused);

    /* With `hands_over`, and before `hang_up`: asks the platform to close, and goes on reading what
     * was already on its way. Call kit_adapter_closed when that is done. May be NULL. */
    void (*close)(void *self);

    /* Closes every connection, so that no piece is answered from now on. It runs once, whether or
     * not the adapter has started. */
    void (*hang_up)(void *self);

    /* Set this if the platform may never send a message again. The adapter then stays after
     * `hang_up` until the host has all that it holds. */
    bool hands_over;
    void (*finish)(void *self); /* fills the poster's empty places for that; may be NULL */

    void (*stop)(void *self); /* frees the rest; the poster goes after it */
} kit_platform;

/* Make it the first member of the adapter's own struct. */
typedef struct kit_adapter {
    const kit_platform *platform;
    ndfc_plugin *plugin;
    kit_deliverer *deliverer; /* NULL once the adapter has hung up */
    kit_poster *poster;
    kit_typing typing;
    ndfc_timer *closing;
} kit_adapter;

/* Declare options and further events on the result, and then give it to ndfc_run. */
ndfc_plugin *kit_adapter_plugin(kit_adapter *adapter, const kit_platform *platform);

/* Ends the wait for the platform's `close`, which otherwise lasts a quarter of a second. */
void kit_adapter_closed(void *adapter);

/* Answers a `call_platform` whose request the adapter dropped as it hung up. */
void kit_adapter_drop_call(void *call);

#endif
