/* Sends one plugin's calls to whichever process serves it.
 *
 * Calls queue here, not in nng, and so outlive a process. At most max_in_flight frames are in
 * flight. A deadline counts from sending; a call that waits is given up only when the plugin has
 * been down or stuck for as long as that deadline. So a busy plugin is slow, but never skipped.
 *
 * A plugin may answer a batch in parts, so that a slow call holds up no other. A late call is not
 * sent again from here, since its handler has probably run. */
#ifndef HOST_PLUGIN_DISPATCHER_H
#define HOST_PLUGIN_DISPATCHER_H

#include "hook/hooks.h"
#include "plugin/process.h"

enum {
    DISPATCHER_MOST_TIMEOUTS = 3
};

typedef struct dispatcher dispatcher;

/* The context of this transport is a dispatcher. */
extern const hook_transport dispatcher_transport;

/* Either may be NULL. Neither may free the dispatcher. */
typedef struct dispatcher_handlers {
    void (*stuck)(void *context);   /* DISPATCHER_MOST_TIMEOUTS timeouts in a row */
    void (*drained)(void *context); /* a process that is to stop may be idle now */
} dispatcher_handlers;

/* `absent_detail` explains a call that finds no process. It must outlive the dispatcher. */
dispatcher *dispatcher_new(const process_env *env, const char *absent_detail,
                           const dispatcher_handlers *handlers, void *context);

/* Call it once the plugin has left `hooks` and its processes have ended. Calls that still wait end
 * as absent. */
void dispatcher_free(dispatcher *dispatcher);

/* Further calls go to this ready process, or with NULL they wait. Those in flight stay. */
void dispatcher_set_process(dispatcher *dispatcher, process *process);

/* Says that no more calls will be added. From now on `drained` also runs for the process that
 * serves. */
void dispatcher_drain(dispatcher *dispatcher);

/* Whether a call is in flight to the process, or waits for it. */
bool dispatcher_needs(const dispatcher *dispatcher, const process *process);

/* Ends the calls that were in flight to a process that has ended. */
void dispatcher_on_ended(dispatcher *dispatcher, const process *process, const process_end *end);

#endif
