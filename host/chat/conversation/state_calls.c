#include "chat/conversation/state_calls.h"

#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "chat/conversation/packing.h"

static const char *const work_names[] = {
    [WORK_TURN] = "turn",   [WORK_MESSAGE] = "message", [WORK_JOB] = "job",
    [WORK_REPLY] = "reply", [WORK_TIMER] = "timer",     NULL,
};

static const packed_field call_fields[] = {
    PACKED_BY_NAME("work", state_call, work.kind, work_names),
    PACKED("number", state_call, work.number),
    PACKED("plugin", state_call, plugin),
    PACKED("event", state_call, event),
    PACKED("sender", state_call, sender),
    PACKED("state", state_call, of_conversation.given),
    PACKED("state_stored", state_call, of_conversation.stored_early),
    PACKED("sender_state", state_call, of_sender.given),
    PACKED("sender_state_stored", state_call, of_sender.stored_early),
    {0},
};

static bool is_for(const state_call *call, work_id work)
{
    return call->work.kind == work.kind && call->work.number == work.number;
}

static void remove_call(state_call **calls, state_call *call)
{
    DL_DELETE(*calls, call);
    packed_clear(call, call_fields);
    free(call);
}

state_call *state_calls_begin(state_call **calls, work_id work, const char *plugin,
                              const char *event, const char *sender)
{
    for (state_call *call = *calls; call; call = call->next) {
        if (!call->awaits_repeat || !is_for(call, work) || strcmp(call->plugin, plugin) != 0 ||
            strcmp(call->event, event) != 0)
            continue;
        call->awaits_repeat = false;
        /* A turn that begins again may be about someone else, whose state has not been changed. */
        call->of_sender.stored_early &= strcmp(call->sender, sender) == 0;
        ndfc_assign(&call->sender, sender);
        return call;
    }
    state_call *call = ndfc_alloc(sizeof *call);
    *call = (state_call){work, ndfc_strdup(plugin), ndfc_strdup(event), ndfc_strdup(sender)};
    DL_APPEND(*calls, call);
    return call;
}

/* The calls that changed nothing are stored too, so that each repeat finds its own. */
void state_calls_mark_early(state_call *calls, work_id work, const char *plugin)
{
    for (state_call *call = calls; call; call = call->next) {
        if (!is_for(call, work) || strcmp(call->plugin, plugin) != 0)
            continue;
        call->is_stored = true;
        call->of_conversation.stored_early |= call->of_conversation.changed;
        call->of_sender.stored_early |= call->of_sender.changed;
    }
}

void state_calls_interrupt(state_call **calls, work_id work)
{
    state_call *call = NULL;
    state_call *next = NULL;
    DL_FOREACH_SAFE (*calls, call, next) {
        if (!is_for(call, work))
            continue;
        call->awaits_repeat = true;
        call->of_conversation.changed = call->of_sender.changed = false;
        if (!call->is_stored)
            remove_call(calls, call);
    }
}

bool state_calls_end(state_call **calls, work_id work)
{
    bool was_stored = false;
    state_call *call = NULL;
    state_call *next = NULL;
    DL_FOREACH_SAFE (*calls, call, next) {
        if (!is_for(call, work))
            continue;
        was_stored |= call->is_stored;
        remove_call(calls, call);
    }
    return was_stored;
}

bool state_calls_forget(state_call *calls, const char *plugin, const char *sender)
{
    bool was_stored = false;
    for (state_call *call = calls; call; call = call->next) {
        if ((plugin && strcmp(call->plugin, plugin) != 0) ||
            (sender && strcmp(call->sender, sender) != 0))
            continue;
        was_stored |= call->is_stored;
        ndfc_replace_take(&call->of_sender.given, NULL);
        if (!sender)
            ndfc_replace_take(&call->of_conversation.given, NULL);
    }
    return was_stored;
}

ndfc_value *state_calls_pack(const state_call *calls)
{
    ndfc_value *packed = ndfc_list();
    for (const state_call *call = calls; call; call = call->next)
        if (call->is_stored)
            ndfc_push_take(packed, pack(call, call_fields));
    if (!ndfc_count(packed))
        ndfc_replace_take(&packed, NULL);
    return packed;
}

state_call *state_calls_unpack(const ndfc_value *packed)
{
    state_call *calls = NULL;
    for (size_t i = 0; i < ndfc_count(packed); i++) {
        state_call *call = ndfc_alloc(sizeof *call);
        unpack(call, call_fields, ndfc_at(packed, i));
        call->is_stored = call->awaits_repeat = true;
        DL_APPEND(calls, call);
    }
    return calls;
}

void state_calls_clear(state_call **calls)
{
    while (*calls)
        remove_call(calls, *calls);
}

void state_calls_outdate(state_call *calls, const char *plugin)
{
    for (state_call *call = calls; call; call = call->next)
        call->is_outdated = call->is_outdated || strcmp(call->plugin, plugin) == 0;
}
