/* What one handler is sent, and what is taken from its reply. */
#ifndef HOST_HOOK_FRAME_H
#define HOST_HOOK_FRAME_H

#include "hook/members.h"

enum {
    FRAME_DEFAULT_TIMEOUT_MS = 2000,
    FRAME_DIRECT_TIMEOUT_MS = 30000, /* for call_tool and deliver */
};

bool frame_is_wanted(const seam *seam, const ndfc_value *subscription); /* its `when` holds */
ndfc_value *frame_all_params(const seam *seam);                         /* all but `roll` */
bool frame_carries_state(const seam *seam, const handler *handler);
ndfc_value *frame_build(const seam *seam, const handler *handler);
int64_t frame_timeout_ms(const seam *seam, const handler *handler);

/* The reply, with what a handler of on_message_received left out of its `message` filled in. */
ndfc_value *frame_complete(event_id event, const ndfc_value *params, const ndfc_value *reply);
/* Whether the reply can be applied. An {"error"} cannot. */
bool frame_check(event_id event, const ndfc_value *reply, ndfc_error *error);

/* Applies a reply whole, or says why it is an error and applies none of it. */
bool frame_apply(seam *seam, const handler *handler, const ndfc_value *reply, ndfc_error *error);

#endif
