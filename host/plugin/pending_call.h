/* A call that a dispatcher has queued or sent. It knows its list, and leaves it when it ends. */
#ifndef HOST_PLUGIN_PENDING_CALL_H
#define HOST_PLUGIN_PENDING_CALL_H

#include "hook/hooks.h"

typedef struct pending_call {
    hook_call *call;
    int64_t queued_us;
    size_t index; /* in its batch */
    struct pending_call **list;
    struct pending_call *prev, *next;
} pending_call;

pending_call *pending_call_new(hook_call *call, int64_t now_us, pending_call **list);
void pending_call_move(pending_call *pending, struct pending_call **list);
void pending_call_free(pending_call *pending); /* without ending its call */

/* A call that has waited through a reload was made for the old manifest. This points it at the
 * matching subscription in `manifest`, and returns false if the plugin no longer handles the
 * event. */
bool pending_call_retarget(pending_call *pending, const ndfc_value *manifest);

/* An upper bound on the call's encoded size. A call that is nested too deeply for a batch counts as
 * a whole frame. */
size_t pending_call_size_bound(const pending_call *pending);

/* Each of these ends calls and frees their records. */
void pending_call_finish(pending_call *pending, hook_outcome outcome, const ndfc_value *reply,
                         const char *detail);
void pending_call_finish_all(pending_call **list, hook_outcome outcome, const char *detail);
void pending_call_pass(pending_call *pending);

#endif
