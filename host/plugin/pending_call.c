#include "plugin/pending_call.h"

#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "proto/codec.h"

pending_call *pending_call_new(hook_call *call, int64_t now_us, pending_call **list)
{
    pending_call *pending = ndfc_alloc(sizeof *pending);
    *pending = (struct pending_call){.call = call, .queued_us = now_us, .list = list};
    DL_APPEND(*list, pending);
    call->carrier = pending;
    return pending;
}

void pending_call_move(pending_call *pending, struct pending_call **list)
{
    DL_DELETE(*pending->list, pending);
    DL_APPEND(*list, pending);
    pending->list = list;
}

void pending_call_free(pending_call *pending)
{
    DL_DELETE(*pending->list, pending);
    free(pending);
}

static bool is_for(const ndfc_value *subscription, event_id event)
{
    return ndfc_is(subscription, "event", schema_events[event].name) ||
           ndfc_is(subscription, "event", schema_events[event].short_name);
}

bool pending_call_retarget(pending_call *pending, const ndfc_value *manifest)
{
    hook_call *call = pending->call;
    const ndfc_value *subscriptions = ndfc_get(manifest, "subscribe");
    const ndfc_value *index = ndfc_get(call->frame, "subscription");
    if (!index || is_for(ndfc_at(subscriptions, (size_t)ndfc_as_int(index)), call->event))
        return true;
    for (size_t i = 0; i < ndfc_count(subscriptions); i++) {
        if (is_for(ndfc_at(subscriptions, i), call->event)) {
            ndfc_set_take(call->frame, "subscription", ndfc_int((int64_t)i));
            return true;
        }
    }
    if (schema_events[call->event].direct)
        ndfc_unset(call->frame, "subscription");
    return schema_events[call->event].direct;
}

static size_t size_bound(const ndfc_value *value, int depth)
{
    if (depth >= CODEC_MAX_DEPTH)
        return CODEC_MAX_FRAME;
    size_t size = 16 + ndfc_size(value);
    for (size_t i = 0; i < ndfc_count(value); i++)
        size += ndfc_key_size_at(value, i) + size_bound(ndfc_at(value, i), depth + 1);
    return size;
}

size_t pending_call_size_bound(const pending_call *pending)
{
    return size_bound(pending->call->frame, 1);
}

void pending_call_finish(pending_call *pending, hook_outcome outcome, const ndfc_value *reply,
                         const char *detail)
{
    hook_call *call = pending->call;
    pending_call_free(pending);
    hook_call_finish(call, outcome, reply, detail);
}

void pending_call_finish_all(pending_call **list, hook_outcome outcome, const char *detail)
{
    while (*list)
        pending_call_finish(*list, outcome, NULL, detail);
}

void pending_call_pass(pending_call *pending)
{
    ndfc_value *reply = NDFC_MAP({"decision", ndfc_text("pass")},
                                 {"note", ndfc_text("it no longer handles this event")});
    pending_call_finish(pending, HOOK_ANSWERED, reply, NULL);
    ndfc_free(reply);
}
