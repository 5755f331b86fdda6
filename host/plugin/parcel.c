#include "plugin/parcel.h"

#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "proto/codec.h"

parcel *parcel_new(hook_call *call, int64_t now_us, parcel **list)
{
    parcel *parcel = ndfc_alloc(sizeof *parcel);
    *parcel = (struct parcel){.call = call, .queued_us = now_us, .list = list};
    DL_APPEND(*list, parcel);
    call->carrier = parcel;
    return parcel;
}

void parcel_move(parcel *parcel, struct parcel **list)
{
    DL_DELETE(*parcel->list, parcel);
    DL_APPEND(*list, parcel);
    parcel->list = list;
}

void parcel_free(parcel *parcel)
{
    DL_DELETE(*parcel->list, parcel);
    free(parcel);
}

static bool is_for(const ndfc_value *subscription, event_id event)
{
    return ndfc_is(subscription, "event", schema_events[event].name) ||
           ndfc_is(subscription, "event", schema_events[event].short_name);
}

bool parcel_address(parcel *parcel, const ndfc_value *manifest)
{
    hook_call *call = parcel->call;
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

static size_t weigh(const ndfc_value *value, int depth)
{
    if (depth >= CODEC_MAX_DEPTH)
        return CODEC_MAX_FRAME;
    size_t size = 16 + ndfc_size(value);
    for (size_t i = 0; i < ndfc_count(value); i++)
        size += strlen(ndfc_key_at(value, i)) + weigh(ndfc_at(value, i), depth + 1);
    return size;
}

size_t parcel_weight(const parcel *parcel)
{
    return weigh(parcel->call->frame, 1);
}

void parcel_finish(parcel *parcel, hook_outcome outcome, const ndfc_value *reply,
                   const char *detail)
{
    hook_call *call = parcel->call;
    parcel_free(parcel);
    hook_call_finish(call, outcome, reply, detail);
}

void parcel_finish_all(parcel **list, hook_outcome outcome, const char *detail)
{
    while (*list)
        parcel_finish(*list, outcome, NULL, detail);
}

void parcel_pass(parcel *parcel)
{
    ndfc_value *reply = NDFC_MAP({"decision", ndfc_text("pass")},
                                 {"note", ndfc_text("it no longer handles this event")});
    parcel_finish(parcel, HOOK_ANSWERED, reply, NULL);
    ndfc_free(reply);
}
