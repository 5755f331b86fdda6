/* Carries one plugin's calls to whichever process serves it.
 *
 * Calls queue here, not in nng, and so outlive a process. At most max_in_flight frames are out.
 * A deadline counts from sending; a call that waits is given up only when the plugin has been down
 * or stuck for as long as that deadline. So a busy plugin is slow, but never skipped. */
#ifndef HOST_PLUGIN_COURIER_H
#define HOST_PLUGIN_COURIER_H

#include "hook/hooks.h"
#include "plugin/process.h"

enum {
    COURIER_STRIKES = 3
};

typedef struct courier courier;

/* Its context is a courier. */
extern const hook_transport courier_transport;

/* Either may be NULL. Neither may free the courier. */
typedef struct courier_handlers {
    void (*stuck)(void *context);   /* COURIER_STRIKES timeouts, one after the other */
    void (*drained)(void *context); /* a process that is wanted no more may have become idle */
} courier_handlers;

/* `excuse` is the detail for a call that finds no process; it must outlive the courier. */
courier *courier_new(const process_site *site, const char *excuse, const courier_handlers *handlers,
                     void *context);

/* Its member has left and its processes have ended. Calls that still wait end as absent. */
void courier_free(courier *courier);

/* Further calls go to this ready process, or with NULL they wait. Those in flight stay. */
void courier_serve(courier *courier, process *process);

/* No call will be added: `drained` now also runs for the process that serves. */
void courier_wind_down(courier *courier);

/* Whether a call is in flight to the process, or waits for it. */
bool courier_needs(const courier *courier, const process *process);

/* Ends the calls that were in flight to it. */
void courier_mourn(courier *courier, const process *process, const process_end *end);

#endif
