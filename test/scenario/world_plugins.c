/* Scripted plugins, behind the transport that real ones are behind. */
#include <stdlib.h>

#include "world.h"

#include "config/chats.h"

typedef struct scripted {
    const ndfc_value *replies;
    size_t used;
    bool names_fields; /* so its calls lack the other params */
} scripted;

typedef struct pending {
    hook_call *call;
    const ndfc_value *reply;
    timer *timer;
} pending;

static scripted plugins[64];
static size_t plugin_count;

static hook_outcome outcome_of(const ndfc_value *reply)
{
    if (ndfc_is(reply, "fault", "crash"))
        return HOOK_CRASHED;
    if (ndfc_is(reply, "fault", "late"))
        return HOOK_LATE;
    return ndfc_is(reply, "fault", "absent") ? HOOK_ABSENT : HOOK_ANSWERED;
}

static void finish(void *context)
{
    pending done = *(pending *)context;
    free(context);
    hook_call_finish(done.call, outcome_of(done.reply), done.reply, NULL);
}

/* Every call must be as the schema describes it. */
static void check_call(const hook_call *call)
{
    ndfc_error error;
    const ndfc_value *params = ndfc_get(call->frame, "params");
    cr_assert(schema_check(&schema_events[call->event], params, &error) &&
                  schema_check(&schema_common, params, &error),
              "%s: %s", schema_events[call->event].name, error.text);
}

static ndfc_value *counted(const hook_call *call, const char *key)
{
    const char *event = schema_events[call->event].short_name;
    ndfc_value *counts = ndfc_map();
    ndfc_set_all(counts, ndfc_get(call->frame, key));
    ndfc_set_take(counts, event, ndfc_int(ndfc_get_int(counts, event) + 1));
    return counts;
}

static const ndfc_value *with_counts(const hook_call *call, const ndfc_value *reply)
{
    ndfc_value *copy = ndfc_copy(reply);
    ndfc_set_take(copy, "state", counted(call, "state"));
    ndfc_set_take(copy, "sender_state", counted(call, "sender_state"));
    return keep(copy);
}

static void send_call(void *context, hook_call *call)
{
    scripted *plugin = context;
    const ndfc_value *reply = plugin->replies;
    if (ndfc_type_of(reply) == NDFC_TYPE_LIST)
        reply =
            plugin->used < ndfc_count(reply) ? ndfc_at(reply, plugin->used++) : ndfc_last(reply);
    if (ndfc_get_bool(reply, "counts"))
        reply = with_counts(call, reply);
    if (!plugin->names_fields)
        check_call(call);
    call->sent = outcome_of(reply) != HOOK_ABSENT;
    call->pid = (int)(plugin - plugins) + 1;
    if (call->sent)
        ndfc_push(world.calls, call->frame);
    if (call->sent && call->event == EVENT_DELIVER)
        ndfc_push(world.delivered, ndfc_get(call->frame, "params"));

    bool waits_out = outcome_of(reply) == HOOK_ABSENT || outcome_of(reply) == HOOK_LATE;
    pending *pending = ndfc_alloc(sizeof *pending);
    *pending = (struct pending){call, reply};
    call->carrier = pending;
    clock_arm(world.clock, &pending->timer,
              waits_out ? call->timeout_ms : ndfc_get_int(reply, "delay_ms"), finish, pending);
}

static void withdraw(void *context, hook_call *call)
{
    (void)context;
    clock_cancel(world.clock, &((pending *)call->carrier)->timer);
    free(call->carrier);
}

void plugin_with(const char *manifest_text, const char *replies, bool required)
{
    static const hook_transport transport = {send_call, withdraw};
    ndfc_value *manifest = ndfc_copy(json(manifest_text));
    ndfc_set_take(manifest, "protocol", ndfc_int(1));
    ndfc_error error;
    cr_assert(hooks_check_manifest(world.hooks, keep(manifest), &error), "%s", error.text);
    cr_assert_lt(plugin_count, NDFC_COUNT(plugins));
    plugins[plugin_count] =
        (scripted){with_files(replies), .names_fields = strstr(manifest_text, "'fields'")};
    const ndfc_value *rules = keep(config_chat_rules(world.config, manifest, NULL, NULL));
    hooks_join(world.hooks, manifest,
               &(hook_member_settings){required, 0, &transport, &plugins[plugin_count++], rules});
}

void plugin(const char *event, const char *replies)
{
    const ndfc_value *manifest =
        keep(ndfc_textf("{'name': '%s', 'subscribe': [{'event': '%s', 'weight': 100}]}", event,
                        schema_events[schema_event(event)].name));
    plugin_with(ndfc_as_text(manifest), replies, false);
}

void plugins_close(void)
{
    plugin_count = 0;
}

const ndfc_value *calls_of(const char *event)
{
    ndfc_value *params = ndfc_list();
    for (size_t i = 0; i < ndfc_count(world.calls); i++)
        if (ndfc_is(ndfc_at(world.calls, i), "event", schema_events[schema_event(event)].name))
            ndfc_push(params, ndfc_get(ndfc_at(world.calls, i), "params"));
    return keep(params);
}

int64_t count_of(const char *sender, const char *event)
{
    const ndfc_value *row = ndfc_find(ask("state", "{'plugin': 'counter'}"), "sender_id", sender);
    return ndfc_get_int(ndfc_get(row, "state"), event);
}
