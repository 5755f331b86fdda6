/* Calls from the host: each goes to its handler, and a frame is answered when all its calls are.
 * Where some are slow, the replies so far go ahead with a ticket, by which the host asks for the
 * rest. */
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "plugin.h"

enum {
    PATIENCE_MS = 50,         /* a reply waits this long for the others of its frame */
    UNCLAIMED_MS = 60 * 1000, /* a host that has given up the rest never asks for it */
};

struct ndfc_call {
    struct batch *batch;
    const ndfc_value *frame;
    ndfc_value *config; /* NULL where the plugin's own holds */
    ndfc_value *changes;
    ndfc_value *reply; /* NULL once the host has it */
    bool is_finished;
};

typedef struct batch {
    ndfc_plugin *plugin;
    wire_request *request; /* NULL until the host asks for the rest */
    ndfc_value *frame;
    size_t count;
    bool is_handed_out;
    size_t open;
    size_t ready; /* replies that the host does not have */
    int64_t ticket;
    ndfc_timer *timer;
    struct batch *prev, *next;
    ndfc_call calls[];
} batch;

static const ndfc_answer given = {1};

static void batch_free(batch *batch)
{
    DL_DELETE(batch->plugin->batches, batch);
    for (size_t i = 0; i < batch->count; i++) {
        ndfc_free(batch->calls[i].config);
        ndfc_free(batch->calls[i].changes);
        ndfc_free(batch->calls[i].reply);
    }
    ndfc_free(batch->frame);
    free(batch);
}

static void on_unclaimed(void *batch)
{
    batch_free(batch);
}

/* Nil stands for a call that is still open, or was in an earlier answer. */
static ndfc_value *take_replies(batch *batch)
{
    ndfc_value *replies = ndfc_list();
    for (size_t i = 0; i < batch->count; i++) {
        ndfc_call *call = &batch->calls[i];
        ndfc_push_take(replies, call->is_finished ? call->reply : NULL);
        if (call->is_finished)
            call->reply = NULL;
    }
    batch->ready = 0;
    return replies;
}

static void answer(batch *batch, const ndfc_value *frame)
{
    if (batch->plugin->calls)
        wire_answer(batch->request, frame);
    batch->request = NULL;
}

static void answer_in_part(void *context)
{
    batch *batch = context;
    batch->timer = NULL;
    batch->ticket = ++batch->plugin->last_ticket;
    ndfc_value *part =
        NDFC_MAP({"replies", take_replies(batch)}, {"ticket", ndfc_int(batch->ticket)});
    answer(batch, part);
    ndfc_free(part);
}

static void answer_in_full(batch *batch)
{
    ndfc_value *replies = take_replies(batch);
    answer(batch, ndfc_type_of(batch->frame) == NDFC_TYPE_LIST ? replies : ndfc_at(replies, 0));
    ndfc_free(replies);
    ndfc_timer_cancel(batch->timer);
    batch_free(batch);
}

static void batch_advance(batch *batch)
{
    ndfc_plugin *plugin = batch->plugin;
    if (batch->open == 0 && batch->request)
        answer_in_full(batch);
    else if (batch->open == 0)
        batch->timer = ndfc_after(plugin, UNCLAIMED_MS, on_unclaimed, batch);
    else if (batch->request && batch->ready && !batch->timer &&
             ndfc_get_bool(plugin->setup, "partial_answers"))
        batch->timer = ndfc_after(plugin, PATIENCE_MS, answer_in_part, batch);
}

static ndfc_answer finish(ndfc_call *call)
{
    batch *batch = call->batch;
    call->is_finished = true;
    batch->ready++;
    batch->open--;
    if (batch->is_handed_out)
        batch_advance(batch);
    return given;
}

static void add_routes(ndfc_call *call)
{
    const ndfc_plugin *plugin = ndfc_plugin_of(call);
    ndfc_set_take(call->reply, "subscribe", manifest_declarations(plugin->subscriptions));
    ndfc_set_take(call->reply, "tools", manifest_declarations(plugin->tools));
    ndfc_set_take(call->reply, "commands", manifest_declarations(plugin->commands));
    ndfc_set(call->reply, "batch", ndfc_get(plugin->manifest, "batch"));
    ndfc_set(call->reply, "max_in_flight", ndfc_get(plugin->manifest, "max_in_flight"));
}

static ndfc_answer decide(ndfc_call *call, const char *decision, const ndfc_value *changes)
{
    ndfc_set_take(call->reply, "decision", ndfc_text(decision));
    if (changes)
        ndfc_set(call->reply, "set", changes);
    if (ndfc_is(call->frame, "event", "init")) {
        add_routes(call);
        ndfc_plugin_of(call)->started = !ndfc_get_bool(ndfc_params(call), "dry");
    }
    return finish(call);
}

/* Finding the handler */

static ndfc_answer greet(ndfc_call *call)
{
    ndfc_set_all(call->reply, ndfc_plugin_of(call)->manifest);
    add_routes(call);
    return finish(call);
}

static ndfc_answer start(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    ndfc_replace_take(&plugin->setup, ndfc_share(ndfc_params(call)));
    return plugin->start ? plugin->start(call) : ndfc_pass(call);
}

static ndfc_answer run_named(ndfc_call *call, const route *routes, const char *kind)
{
    const char *name = ndfc_get_text(ndfc_params(call), "name");
    for (const route *each = routes; each; each = each->next)
        if (ndfc_is(each->declaration, "name", name))
            return each->handler(call);
    return ndfc_refuse(call, "there is no %s %s", kind, name);
}

static ndfc_answer run_tool(ndfc_call *call)
{
    return run_named(call, ndfc_plugin_of(call)->tools, "tool");
}

static ndfc_answer run_command(ndfc_call *call)
{
    return run_named(call, ndfc_plugin_of(call)->commands, "command");
}

static ndfc_answer refuse_job(ndfc_call *call)
{
    const char *key = ndfc_get_text(ndfc_params(call), "key");
    return ndfc_refuse(call, "there is no handler of on_timer for the job %s", key);
}

static ndfc_answer run_subscription(ndfc_call *call)
{
    const route *subscription = ndfc_plugin_of(call)->subscriptions;
    for (int64_t i = ndfc_get_int(call->frame, "subscription"); subscription && i > 0; i--)
        subscription = subscription->next;
    return subscription ? subscription->handler(call) : ndfc_pass(call);
}

static ndfc_handler *handler_of(const ndfc_plugin *plugin, const ndfc_value *frame)
{
    if (ndfc_get(frame, "subscription"))
        return run_subscription;
    if (ndfc_is(frame, "event", "deliver") && plugin->deliver)
        return plugin->deliver;
    if (ndfc_is(frame, "event", "call_tool"))
        return run_tool;
    if (ndfc_is(frame, "event", "call_command"))
        return run_command;
    if (ndfc_is(frame, "event", "on_timer"))
        return refuse_job;
    if (ndfc_is(frame, "event", "hello"))
        return greet;
    return ndfc_is(frame, "event", "init") ? start : ndfc_pass;
}

static void run_handler(ndfc_call *call)
{
    ndfc_plugin *plugin = ndfc_plugin_of(call);
    const ndfc_value *values = ndfc_get(call->frame, "config");
    if (values) {
        call->config = ndfc_map();
        ndfc_set_all(call->config, ndfc_get(plugin->setup, "config"));
        ndfc_set_all(call->config, values);
    }
    plugin->chat_config = call->config;
    handler_of(plugin, call->frame)(call);
    plugin->chat_config = NULL;
}

static void refuse_frame(wire_request *request, const char *problem)
{
    ndfc_value *error = NDFC_MAP({"error", ndfc_textf("unreadable call: %s", problem)});
    wire_answer(request, error);
    ndfc_free(error);
}

static void ask_for_rest(ndfc_plugin *plugin, wire_request *request, int64_t ticket)
{
    batch *batch;
    DL_SEARCH_SCALAR(plugin->batches, batch, ticket, ticket);
    if (!batch || batch->request) {
        refuse_frame(request, "its ticket is unknown");
        return;
    }
    batch->request = request;
    batch_advance(batch);
}

void calls_receive(void *context, wire_request *request, const ndfc_value *frame,
                   const char *problem)
{
    ndfc_plugin *plugin = context;
    if (problem) {
        refuse_frame(request, problem);
        return;
    }
    if (ndfc_has(frame, "ticket")) {
        ask_for_rest(plugin, request, ndfc_get_int(frame, "ticket"));
        return;
    }
    bool listed = ndfc_type_of(frame) == NDFC_TYPE_LIST;
    size_t count = listed ? ndfc_count(frame) : 1;
    batch *batch = ndfc_alloc(sizeof *batch + count * sizeof(ndfc_call));
    *batch = (struct batch){plugin, request, ndfc_share(frame), count, .open = count};
    DL_APPEND(plugin->batches, batch);
    for (size_t i = 0; i < count; i++) {
        ndfc_call *call = &batch->calls[i];
        *call = (ndfc_call){batch, listed ? ndfc_at(frame, i) : frame, .reply = ndfc_map()};
        run_handler(call);
    }
    batch->is_handed_out = true;
    batch_advance(batch);
}

void calls_free(ndfc_plugin *plugin)
{
    batch *each, *next;
    DL_FOREACH_SAFE (plugin->batches, each, next)
        batch_free(each);
}

/* What a handler sees and does */

ndfc_plugin *ndfc_plugin_of(const ndfc_call *call)
{
    return call->batch->plugin;
}

const ndfc_value *ndfc_params(const ndfc_call *call)
{
    return ndfc_get(call->frame, "params");
}

const ndfc_value *ndfc_call_config(const ndfc_call *call)
{
    return call->config ? call->config : ndfc_get(ndfc_plugin_of(call)->setup, "config");
}

void ndfc_change_take(ndfc_call *call, const char *field, ndfc_value *value)
{
    if (!call->changes)
        call->changes = ndfc_map();
    ndfc_set_take(call->changes, field, value);
}

ndfc_value *ndfc_attachment(const char *kind, const char *name, const void *data, size_t size)
{
    return NDFC_MAP({"kind", ndfc_text(kind)}, {"name", name ? ndfc_text(name) : NULL},
                    {"data", ndfc_bytes(data, size)});
}

void ndfc_attach_take(ndfc_call *call, ndfc_value *attachment)
{
    bool is_changed = ndfc_has(call->changes, "attachments");
    const ndfc_value *earlier =
        ndfc_get(is_changed ? call->changes : ndfc_params(call), "attachments");
    ndfc_value *attachments = earlier ? ndfc_copy(earlier) : ndfc_list();
    ndfc_push_take(attachments, attachment);
    ndfc_change_take(call, "attachments", attachments);
}

const ndfc_value *ndfc_state(const ndfc_call *call)
{
    return ndfc_get(call->frame, "state");
}

const ndfc_value *ndfc_sender_state(const ndfc_call *call)
{
    return ndfc_get(call->frame, "sender_state");
}

void ndfc_keep_state_take(ndfc_call *call, ndfc_value *state)
{
    ndfc_set_take(call->reply, "state", state);
}

void ndfc_keep_sender_state_take(ndfc_call *call, ndfc_value *state)
{
    ndfc_set_take(call->reply, "sender_state", state);
}

void ndfc_note(ndfc_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ndfc_set_take(call->reply, "note", ndfc_text_take(ndfc_vformat(format, arguments)));
    va_end(arguments);
}

ndfc_answer ndfc_pass(ndfc_call *call)
{
    return decide(call, "pass", NULL);
}

ndfc_answer ndfc_success(ndfc_call *call)
{
    return decide(call, "success", call->changes);
}

ndfc_answer ndfc_reply(ndfc_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ndfc_change_take(call, "reply", ndfc_text_take(ndfc_vformat(format, arguments)));
    va_end(arguments);
    return ndfc_success(call);
}

ndfc_answer ndfc_stop(ndfc_call *call)
{
    return decide(call, "stop", call->changes);
}

ndfc_answer ndfc_refuse(ndfc_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ndfc_set_take(call->reply, "error", ndfc_text_take(ndfc_vformat(format, arguments)));
    va_end(arguments);
    return finish(call);
}

/* The call may have been answered already, so it is not touched. */
ndfc_answer ndfc_defer(ndfc_call *call)
{
    (void)call;
    return given;
}
