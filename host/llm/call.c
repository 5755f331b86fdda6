/* A call waits in an endpoint's queue and is sent. It then ends, is sent again in a form that the
 * endpoint accepts, or moves to the fallback. It tries each quirk and each task at most once.
 *
 * Callers are answered only from a timer or from the end of a transfer, so their callbacks may ask
 * or cancel freely. */
#include "llm/call.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "llm/attempt.h"
#include "llm/outage.h"
#include "llm/rehearsal.h"

enum {
    MAX_WAITING = 100000,
    MAX_HELD_MS = 60000, /* calls wait in the queue through a pause up to this long */
    FAIR_WAIT_MS = 5000, /* a shorter deadline says nothing of the endpoint's health */
};

struct model_call {
    queue_item place;
    model_call *prev, *next;
    endpoint *endpoint;
    model_answered *answered;
    void *context;

    ndfc_value *messages, *tools, *options, *audio, *texts;
    bool edited;
    timer *deadline;

    /* These are set while it is in flight. */
    http_transfer *transfer;
    timer *timeout;
    int64_t sent_us;
    ndfc_value *address;

    attempt attempt;
    ndfc_value *failures;   /* the error from each task that has been tried */
    ndfc_value *spent;      /* as in model_answer */
    model_refusal refusal;  /* the clearest that any of them gave */
    int64_t retry_after_ms; /* until the first of those tasks may be asked again */
    char flow[];
};

static void serve_queue(void *context);
static void received(void *context, const http_response *result);
static void timed_out(void *context);

static host_clock *clock_of(const model_call *call)
{
    return call->endpoint->client->clock;
}

static int64_t pause_ms(const endpoint *endpoint)
{
    return endpoint_pause_ms(endpoint, clock_ticks_us(endpoint->client->clock));
}

static model_request request_of(const model_call *call)
{
    return (model_request){.messages = call->messages,
                           .edited = call->edited,
                           .tools = call->tools,
                           .options = call->options,
                           .audio = call->audio,
                           .texts = call->texts};
}

void call_wake_queue(endpoint *endpoint)
{
    if (endpoint->waiting.count)
        clock_arm(endpoint->client->clock, &endpoint->wake, 0, serve_queue, endpoint);
}

/* Tasks that share a model */

static bool shares_model(const endpoint *one, const endpoint *other)
{
    return one != other && ndfc_is(one->address, "origin", ndfc_get_text(other->address, "origin"));
}

/* Whether the call stays back for more urgent calls that wait for the same model under another
 * task. Only a call with a deadline does, so that none waits for ever. */
static bool gives_way(const model_call *call)
{
    if (call->place.priority >= MODEL_PRIORITY_USUAL || !call->deadline)
        return false;
    for (const endpoint *each = call->endpoint->client->endpoints; each; each = each->next) {
        const queue_item *next = queue_peek(&each->waiting);
        if (next && next->priority >= MODEL_PRIORITY_USUAL && shares_model(each, call->endpoint))
            return true;
    }
    return false;
}

static void wake_sharers(const endpoint *of)
{
    for (endpoint *each = of->client->endpoints; each; each = each->next)
        if (each->waiting.count && shares_model(each, of))
            call_wake_queue(each);
}

/* Sending */

static void send_call(model_call *call)
{
    endpoint *endpoint = call->endpoint;
    ndfc_replace_take(&call->address, ndfc_share(endpoint->address));
    model_request request = request_of(call);
    call->transfer =
        attempt_send(&call->attempt, endpoint, &request, endpoint->client->http, received, call);
    clock_arm(clock_of(call), &call->timeout, endpoint->timeout_ms, timed_out, call);
    call->sent_us = clock_ticks_us(clock_of(call));
    endpoint->in_flight++;
}

static void enter(model_call *call, endpoint *endpoint)
{
    call->endpoint = endpoint;
    attempt_clear(&call->attempt);
    bool open = !endpoint->rehearsal && !endpoint->retired && !pause_ms(endpoint);
    bool room = endpoint->in_flight < endpoint->max_in_flight;
    if (open && room && !endpoint->waiting.count && !gives_way(call)) {
        send_call(call);
        return;
    }
    queue_push(&endpoint->waiting, call->flow, &call->place);
    if (!open || room)
        call_wake_queue(endpoint);
}

/* Gives up the call's place in the queue or in flight. */
static void leave(model_call *call)
{
    endpoint *endpoint = call->endpoint;
    if (call->place.flow)
        queue_remove(&endpoint->waiting, &call->place);
    if (call->transfer)
        http_cancel(call->transfer);
    call->transfer = NULL;
    clock_cancel(clock_of(call), &call->timeout);
    wake_sharers(endpoint);
    if (!call->address)
        return;
    ndfc_replace_take(&call->address, NULL);
    endpoint->in_flight--;
    call_wake_queue(endpoint);
}

/* Ending */

void call_cancel(model_call *call)
{
    leave(call);
    clock_cancel(clock_of(call), &call->deadline);
    DL_DELETE(call->endpoint->client->calls, call);
    ndfc_free(call->messages);
    ndfc_free(call->tools);
    ndfc_free(call->options);
    ndfc_free(call->audio);
    ndfc_free(call->texts);
    attempt_clear(&call->attempt);
    ndfc_free(call->failures);
    ndfc_free(call->spent);
    free(call);
}

static void end(model_call *call, model_outcome outcome, const response *read)
{
    ndfc_value *address = ndfc_share(call->address ? call->address : call->endpoint->address);
    char *error = ndfc_text_join(outcome == MODEL_ANSWERED ? NULL : call->failures, "; then ");
    ndfc_value *spent = ndfc_share(call->spent);
    model_answer answer = {
        .outcome = outcome,
        .error = error,
        .retry_after_ms = outcome == MODEL_FAILED ? call->retry_after_ms : 0,
        .model = ndfc_get_text(address, "model"),
        .text = read->text ? read->text : "",
        .calls = read->calls,
        .usage = read->usage,
        .vendor = read->vendor,
        .written = read->written,
        .cut = read->cut,
        .refusal = outcome == MODEL_ANSWERED ? MODEL_REFUSAL_NONE : call->refusal,
        .fault = &read->fault,
        .spent = spent,
        .vectors = read->vectors,
    };
    model_answered *answered = call->answered;
    void *context = call->context;
    call_cancel(call);
    answered(context, &answer);
    free(error);
    ndfc_free(spent);
    ndfc_free(address);
}

static void note_failure(model_call *call, const char *reason)
{
    const endpoint *endpoint = call->endpoint;
    int64_t pause = pause_ms(endpoint);
    if (!call->failures || pause < call->retry_after_ms)
        call->retry_after_ms = pause;
    call->failures = call->failures ? call->failures : ndfc_map();
    ndfc_set_take(call->failures, endpoint->task,
                  ndfc_textf("[model.%s] %s", endpoint->task, reason));
}

/* The rehearsal is never a fallback, since its reply would show the failure in the chat. For
 * vectors, a different model is none either, since its vectors cannot be compared with the task's.
 */
static endpoint *fallback_of(const endpoint *failed, bool embeds)
{
    endpoint *next = client_endpoint(failed->client, failed->fallback);
    if (next && embeds && !failed->has_twin)
        return NULL;
    return next && next != failed && !next->rehearsal ? next : NULL;
}

static void fail_over(model_call *call, const response *read)
{
    note_failure(call, read->fault.reason.text);
    endpoint *next = fallback_of(call->endpoint, call->texts);
    if (!next || ndfc_has(call->failures, next->task)) {
        end(call, MODEL_FAILED, read);
        return;
    }
    if (call->address)
        log_warning("[model.%s] %s; asking [model.%s]", call->endpoint->task,
                    read->fault.reason.text, next->task);
    leave(call);
    enter(call, next);
}

/* Handling the response */

static void count(model_call *call, const response *read)
{
    endpoint_count(call->endpoint, read, clock_now_ms(clock_of(call)));
    call->spent = call->spent ? call->spent : ndfc_list();
    ndfc_push_take(call->spent, NDFC_MAP({"task", ndfc_text(call->endpoint->task)},
                                         {"usage", ndfc_share(read->usage)}));
}

static int64_t waited_us(const model_call *call)
{
    return clock_ticks_us(clock_of(call)) - call->sent_us;
}

static void conclude(model_call *call, const response *read, int64_t asked_seconds)
{
    endpoint *endpoint = call->endpoint;
    bool current = call->address == endpoint->address;
    model_request request = request_of(call);
    bool again = current && attempt_adapt(&call->attempt, endpoint, &request, read);
    if (!again || read->usage)
        count(call, read);
    if (again) {
        endpoint->in_flight--;
        send_call(call);
        return;
    }
    if (current && !endpoint->retired)
        outage_note(endpoint, &read->fault);
    if (read->fault.refusal > call->refusal)
        call->refusal = read->fault.refusal;
    if (read->fault.kind == FAULT_NONE) {
        if (current && waited_us(call) > endpoint->slowest_us)
            endpoint->slowest_us = waited_us(call);
        endpoint_learn(endpoint, current ? call->attempt.quirks : 0);
        end(call, MODEL_ANSWERED, read);
    } else if (read->fault.kind == FAULT_OVERFLOW) {
        note_failure(call, read->fault.reason.text);
        end(call, MODEL_OVERFLOW, read);
    } else {
        if (current)
            endpoint_back_off(endpoint, &read->fault, asked_seconds,
                              clock_ticks_us(clock_of(call)));
        fail_over(call, read);
    }
}

static void received(void *context, const http_response *result)
{
    model_call *call = context;
    call->transfer = NULL;
    model_request request = request_of(call);
    response read = attempt_read(&call->attempt, &request, call->address, result,
                                 call->endpoint->client->seed++);
    conclude(call, &read, result->retry_after_ms / 1000);
    response_clear(&read);
}

static void timed_out(void *context)
{
    model_call *call = context;
    call->timeout = NULL;
    http_time_out(call->transfer);
    call->transfer = NULL;
    response read = {.fault.kind = FAULT_OTHER};
    ndfc_fail(&read.fault.reason, "timed out after %g s (timeout_seconds)",
              (double)call->endpoint->timeout_ms / 1000);
    conclude(call, &read, 0);
}

static void give_up(model_call *call, const char *reason)
{
    response read = {.fault.kind = FAULT_OTHER};
    ndfc_fail(&read.fault.reason, "%s", reason);
    call->deadline = NULL;
    endpoint_count(call->endpoint, &read, clock_now_ms(clock_of(call)));
    note_failure(call, reason);
    end(call, MODEL_FAILED, &read);
}

/* The wait counts as a failure only if the model has never taken this long to answer. */
static bool is_overdue(const model_call *call)
{
    const endpoint *endpoint = call->endpoint;
    return call->address == endpoint->address && !endpoint->retired &&
           waited_us(call) >= (int64_t)FAIR_WAIT_MS * 1000 &&
           waited_us(call) > endpoint->slowest_us;
}

static void expired(void *context)
{
    model_call *call = context;
    if (!call->transfer) {
        give_up(call, "timed out at the caller's deadline, still in the queue");
        return;
    }
    http_time_out(call->transfer);
    call->transfer = NULL;
    fault late = {.kind = FAULT_OTHER};
    ndfc_fail(&late.reason, "timed out at the caller's deadline");
    if (is_overdue(call))
        outage_note(call->endpoint, &late);
    give_up(call, late.reason.text);
}

static void queue_full(void *context)
{
    give_up(context, "100,000 requests are waiting already");
}

/* The queue */

static void rehearse(model_call *call)
{
    client *client = call->endpoint->client;
    model_request request = request_of(call);
    ndfc_value *message = rehearsal_answer(&request, client->language);
    response read = response_of_message(message, "", client->seed++);
    endpoint_count(call->endpoint, &read, clock_now_ms(clock_of(call)));
    end(call, MODEL_ANSWERED, &read);
    response_clear(&read);
    ndfc_free(message);
}

static void fail_while_paused(model_call *call, int64_t pause)
{
    response read = {.fault.kind = FAULT_OTHER};
    ndfc_fail(&read.fault.reason, "paused for %" PRId64 " s more, after %s", (pause + 999) / 1000,
              call->endpoint->pause_reason);
    fail_over(call, &read);
}

/* Neither the actor nor the rehearsal can stand in for a task that transcribes or embeds. */
static void fail_without_url(model_call *call)
{
    clock_cancel(clock_of(call), &call->deadline);
    give_up(call, "has no base_url");
}

/* Returns false if the first in the queue must go on waiting. */
static bool serve_one(endpoint *endpoint)
{
    int64_t pause = pause_ms(endpoint);
    bool remote = !endpoint->rehearsal && !endpoint->retired;
    bool is_full = endpoint->in_flight >= endpoint->max_in_flight;
    if (remote && !pause && (is_full || gives_way((model_call *)queue_peek(&endpoint->waiting))))
        return false;
    if (remote && pause && pause <= MAX_HELD_MS && !endpoint->out_of_quota &&
        !fallback_of(endpoint, false)) {
        clock_arm(endpoint->client->clock, &endpoint->wake, pause, serve_queue, endpoint);
        return false;
    }
    model_call *call = (model_call *)queue_pop(&endpoint->waiting);
    if (!remote && (call->audio || call->texts))
        fail_without_url(call);
    else if (endpoint->retired)
        enter(call, endpoint->client->actor);
    else if (endpoint->rehearsal)
        rehearse(call);
    else if (pause)
        fail_while_paused(call, pause);
    else
        send_call(call);
    return true;
}

static void serve_queue(void *context)
{
    endpoint *endpoint = context;
    endpoint->wake = NULL;
    /* What the callbacks add meanwhile waits for the next round, so the loop is never starved. */
    for (size_t left = endpoint->waiting.count; left && endpoint->waiting.count; left--)
        if (!serve_one(endpoint))
            break;
}

model_call *call_begin(endpoint *endpoint, const model_request *request, model_answered *answered,
                       void *context)
{
    const char *flow =
        request->stream_id && *request->stream_id ? request->stream_id : request->name;
    size_t flow_size = flow ? strlen(flow) : 0;
    model_call *call = ndfc_alloc(sizeof *call + flow_size + 1);
    memcpy(call->flow, flow ? flow : "", flow_size);
    call->place.priority = request->priority;
    call->endpoint = endpoint;
    call->answered = answered;
    call->context = context;
    call->messages = ndfc_share(request->messages);
    call->edited = request->edited;
    call->tools = ndfc_share(request->tools);
    call->options = ndfc_share(request->options);
    call->audio = ndfc_share(request->audio);
    call->texts = ndfc_share(request->texts);
    DL_APPEND(endpoint->client->calls, call);

    if (endpoint->waiting.count >= MAX_WAITING) {
        clock_arm(clock_of(call), &call->deadline, 0, queue_full, call);
        return call;
    }
    if (request->deadline_ms > 0)
        clock_arm(clock_of(call), &call->deadline, request->deadline_ms, expired, call);
    enter(call, endpoint);
    return call;
}
