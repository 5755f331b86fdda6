#include "hook/seam.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>
#include <utlist.h>

#include "base/log.h"
#include "hook/abridge.h"
#include "hook/frame.h"
#include "hook/policy.h"
#include "proto/secret.h"

enum {
    TRACED_STEPS = 2000
};

/* One handler's call, with its repeats. It is in flight, or `pause` is running, or it has no frame
 * yet because it waits in the scope's queue. */
typedef struct attempt {
    hook_call call;
    seam *seam;
    const handler *handler;
    seam_side side;
    seam_done *done;
    void *context;
    policy_tally tally;
    bool held; /* it has been logged and traced that the turn waits for this plugin */
    timer *pause;
    int64_t sent_us;
    struct attempt *prev, *next; /* in the scope's queue; `prev` is NULL outside it */
} attempt;

static host_clock *clock_of(const seam *seam)
{
    return seam->scope->hooks->clock;
}

static void find_nobody(seam *seam)
{
    seam->stopped = true;
    seam->failure = SEAM_UNREACHED;
    seam->problem = ndfc_strdup("no plugin is there for it");
}

/* Who gets a direct event, or NULL. */
static member *owner_of(const seam *seam)
{
    const seam_scope *scope = seam->scope;
    const ndfc_value *tool = NULL;
    if (seam->event == EVENT_CALL_TOOL)
        return hooks_tool_owner(scope->hooks, ndfc_get_text(seam->params, "name"), &tool);
    if (seam->event == EVENT_ON_TIMER)
        return hooks_member(scope->hooks, scope->owner);
    if (seam->event == EVENT_CALL_COMMAND)
        return hooks_member(scope->hooks, ndfc_get_text(scope->command, "plugin"));
    return hooks_platform_owner(scope->hooks, ndfc_get_text(scope->common, "platform"));
}

void seam_open_take(seam *seam, seam_scope *scope, event_id event, ndfc_value *params)
{
    *seam = (struct seam){.event = event, .params = params, .scope = scope};
    scope->opened[event]++;
    if (!schema_events[event].direct) {
        seam->chain = scope->hooks->chains[event];
        if (seam->chain)
            seam->chain->references++;
        return;
    }
    member *owner = owner_of(seam);
    if (owner)
        seam->chain = chain_of_one(owner, seam);
    else
        find_nobody(seam);
}

static attempt *first_in_queue(const seam_queue *queue, const member *member)
{
    attempt *first = queue->attempts;
    while (first && strcmp(first->handler->member->name, member->name) != 0)
        first = first->next;
    return first;
}

static void attempt_send(attempt *attempt)
{
    const hook_member_settings *settings = &attempt->handler->member->settings;
    if (!attempt->call.frame)
        attempt->call.frame = frame_build(attempt->seam, attempt->handler);
    attempt->sent_us = clock_ticks_us(clock_of(attempt->seam));
    attempt->call.sent = false;
    settings->transport->send(settings->context, &attempt->call);
}

static void attempt_begin(attempt *attempt)
{
    seam_queue *queue = attempt->seam->scope->queue;
    if (frame_carries_state(attempt->seam, attempt->handler))
        DL_APPEND(queue->attempts, attempt);
    if (!attempt->prev || first_in_queue(queue, attempt->handler->member) == attempt)
        attempt_send(attempt);
}

static bool is_for(const seam *seam, const handler *handler)
{
    bool may_have_owner = seam->event == EVENT_ON_ERASE || seam->event == EVENT_ON_PROMPT_BUILD;
    const char *owner = may_have_owner ? seam->scope->owner : NULL;
    return (!owner || strcmp(owner, handler->member->name) == 0) &&
           frame_is_wanted(seam, handler->subscription);
}

bool seam_offer(seam *seam, seam_side side, seam_done *done, void *context)
{
    bool direct = schema_events[seam->event].direct;
    for (; seam->chain && !seam->stopped && seam->next < seam->chain->count; seam->next++) {
        const handler *handler = &seam->chain->handlers[seam->next];
        if (!direct && side == SEAM_ABOVE && handler->weight < 0)
            break;
        if (handler->member->left || (!direct && !is_for(seam, handler)))
            continue;
        seam->attempt = ndfc_alloc(sizeof *seam->attempt);
        *seam->attempt = (attempt){
            .call = {.event = seam->event,
                     .timeout_ms = frame_timeout_ms(seam, handler),
                     .suspect = seam->scope->is_suspect},
            .seam = seam,
            .handler = handler,
            .side = side,
            .done = done,
            .context = context,
        };
        attempt_begin(seam->attempt);
        return true;
    }
    return false;
}

static void repeat(void *context);

static void leave_queue(attempt *leaving)
{
    seam_queue *queue = leaving->seam->scope->queue;
    if (!leaving->prev)
        return;
    DL_DELETE(queue->attempts, leaving);
    leaving->prev = NULL;
    attempt *next = first_in_queue(queue, leaving->handler->member);
    if (next && !next->call.frame)
        clock_arm(clock_of(next->seam), &next->pause, 0, repeat, next);
}

static void attempt_free(seam *seam)
{
    leave_queue(seam->attempt);
    ndfc_free(seam->attempt->call.frame);
    free(seam->attempt);
    seam->attempt = NULL;
}

static void go_to(seam *seam, size_t next)
{
    attempt ended = *seam->attempt;
    attempt_free(seam);
    seam->next = next;
    if (!seam_offer(seam, ended.side, ended.done, ended.context))
        ended.done(ended.context);
}

static void move_on(seam *seam)
{
    go_to(seam, seam->next + 1);
}

/* A prompt's template and values in one map, or NULL for any other event. */
static ndfc_value *prompt_parts(const seam *seam)
{
    if (seam->event != EVENT_ON_PROMPT_BUILD)
        return NULL;
    ndfc_value *parts = NDFC_MAP({"template", ndfc_share(ndfc_get(seam->params, "template"))});
    ndfc_set_all(parts, ndfc_get(seam->params, "values"));
    return parts;
}

/* `prompt` is what prompt_parts gave before the reply was applied. */
static void trace(const attempt *attempt, const ndfc_value *reply, const ndfc_value *prompt,
                  const char *failure)
{
    const seam_scope *scope = attempt->seam->scope;
    if (!scope->steps || ndfc_count(scope->steps) >= TRACED_STEPS)
        return;
    int64_t now_us = clock_ticks_us(clock_of(attempt->seam));
    ndfc_value *step = NDFC_MAP({"kind", ndfc_text("handler")},
                                {"event", ndfc_text(schema_events[attempt->call.event].short_name)},
                                {"plugin", ndfc_text(attempt->handler->member->name)},
                                {"at_us", ndfc_int(attempt->sent_us - scope->began_us)},
                                {"us", ndfc_int(now_us - attempt->sent_us)});
    ndfc_push_take(scope->steps, step);
    if (failure) {
        ndfc_set_take(step, "failure", ndfc_text(failure));
        return;
    }
    ndfc_set(step, "decision", ndfc_get(reply, "decision"));
    if (*ndfc_get_text(reply, "note"))
        ndfc_set_take(step, "note", hook_abridge(ndfc_get(reply, "note")));
    if (ndfc_count(ndfc_get(reply, "set")) && !ndfc_is(reply, "decision", "pass")) {
        ndfc_value *set = hook_without_images(ndfc_get(reply, "set"));
        ndfc_set_take(step, "set", hook_abridge(set));
        ndfc_free(set);
    }
    if (prompt && ndfc_has(step, "set")) {
        ndfc_value *changed = prompt_parts(attempt->seam);
        ndfc_set_take(step, "changes", hook_differences(prompt, changed));
        ndfc_free(changed);
    }
}

/* The first handler has left while the call waited for it. Nothing has run yet, so those that have
 * joined meanwhile still get their turn. */
static void start_over(seam *seam)
{
    leave_queue(seam->attempt); /* Its handler is about to be freed with the chain. */
    chain_free(seam->chain);
    seam->chain = seam->scope->hooks->chains[seam->event];
    if (seam->chain)
        seam->chain->references++;
    go_to(seam, 0);
}

static void repeat(void *context)
{
    attempt *attempt = context;
    seam *seam = attempt->seam;
    attempt->pause = NULL;
    if (!attempt->handler->member->left) {
        attempt_send(attempt);
    } else if (schema_events[seam->event].direct) {
        find_nobody(seam);
        move_on(seam);
    } else if (seam->next == 0 && attempt->side == SEAM_ABOVE) {
        start_over(seam);
    } else {
        move_on(seam);
    }
}

static void report(attempt *attempt, const char *cause, policy_action action)
{
    static const char *const sequels[] = {
        [POLICY_SKIP] = "it is skipped",
        [POLICY_REPEAT] = "the call waits for it",
        [POLICY_POSTPONE] = "the call is put off",
        [POLICY_UNREACHED] = "nothing was done",
        [POLICY_UNCERTAIN] = "it may have acted, so the call is not repeated",
        [POLICY_UNAVOIDABLE] = "it is required, so the work in hand is given up",
    };
    member *member = attempt->handler->member;
    const char *event = schema_events[attempt->call.event].name;
    char *failure = ndfc_format("%s; %s", cause, sequels[action]);
    log_warning("plugin %s, on %s for %s, %s", member->name, event,
                ndfc_get_text(attempt->seam->scope->common, "stream_id"), failure);
    trace(attempt, NULL, NULL, failure);
    free(failure);
    member->failures++;
    free(member->last_error);
    member->last_error = ndfc_format("on %s, %s", event, cause);
    member->last_error_event = attempt->call.event;
    member->last_error_ms = clock_now_ms(clock_of(attempt->seam));
}

static void handle_failure(attempt *attempt, hook_outcome outcome, const char *cause)
{
    seam *seam = attempt->seam;
    const member *member = attempt->handler->member;
    policy_ruling ruling =
        policy_decide(seam->event, member->settings.required, outcome, &attempt->tally);
    if (outcome != HOOK_ABSENT || !attempt->held)
        report(attempt, cause, ruling.action);
    switch (ruling.action) {
    case POLICY_REPEAT:
        attempt->held = outcome == HOOK_ABSENT;
        /* A single kill is not blamed on the call, or hundreds of slow calls would be sent one at
         * a time. */
        attempt->call.suspect |=
            outcome == HOOK_CRASHED || (outcome == HOOK_KILLED && attempt->tally.failures > 1);
        clock_arm(clock_of(seam), &attempt->pause, ruling.delay_ms, repeat, attempt);
        return;
    case POLICY_SKIP:
        ndfc_assign(&seam->skipped, member->name);
        break;
    case POLICY_UNREACHED:
        seam->failure = SEAM_UNREACHED;
        break;
    case POLICY_POSTPONE:
    case POLICY_UNCERTAIN:
        seam->failure = SEAM_UNCERTAIN;
        break;
    case POLICY_UNAVOIDABLE:
        seam->failure = SEAM_UNAVOIDABLE;
        break;
    }
    if (seam->failure) {
        seam->stopped = true;
        seam->problem = ndfc_format("the plugin %s, on %s, %s", member->name,
                                    schema_events[seam->event].short_name, cause);
    }
    move_on(seam);
}

static void explain(const hook_call *call, hook_outcome outcome, const char *detail,
                    ndfc_error *cause)
{
    switch (outcome) {
    case HOOK_ANSWERED:
        return;
    case HOOK_ABSENT:
        ndfc_fail(cause, "could not be reached");
        break;
    case HOOK_LATE:
        ndfc_fail(cause, "timed out after %" PRId64 " ms", call->timeout_ms);
        return;
    case HOOK_CRASHED:
    case HOOK_KILLED:
        ndfc_fail(cause, "died");
        break;
    case HOOK_UNREADABLE:
        ndfc_fail(cause, "gave a reply that cannot be read");
        break;
    }
    if (detail)
        ndfc_fail(cause, "%s (%s)", cause->text, detail);
}

void hook_call_finish(hook_call *call, hook_outcome outcome, const ndfc_value *reply,
                      const char *detail)
{
    attempt *attempt = (struct attempt *)call;
    member *member = attempt->handler->member;
    member->calls++;
    member->total_us += clock_ticks_us(clock_of(attempt->seam)) - attempt->sent_us;

    ndfc_error cause;
    ndfc_value *prompt = ndfc_count(ndfc_get(reply, "set")) ? prompt_parts(attempt->seam) : NULL;
    bool is_applied =
        outcome == HOOK_ANSWERED && frame_apply(attempt->seam, attempt->handler, reply, &cause);
    if (is_applied)
        trace(attempt, reply, prompt, NULL);
    ndfc_free(prompt);
    if (is_applied) {
        if (member->last_error && member->last_error_event == call->event)
            ndfc_assign(&member->last_error, NULL);
        move_on(attempt->seam);
        return;
    }
    explain(call, outcome, detail, &cause);
    char *safe = secret_redact(cause.text);
    handle_failure(attempt, outcome, safe);
    free(safe);
}

bool seam_is_sent(const seam *seam)
{
    return seam->attempt && seam->attempt->call.sent && !seam->attempt->pause;
}

int64_t seam_called_us(const seam *seam, int pid)
{
    const attempt *attempt = seam->attempt;
    return seam_is_sent(seam) && attempt->call.pid == pid ? attempt->sent_us : -1;
}

void seam_fill_take(seam *seam, const char *field, ndfc_value *value)
{
    if (seam_changed(seam, field))
        ndfc_free(value);
    else
        ndfc_set_take(seam->params, field, value);
}

void seam_publish(const seam *seam)
{
    const hooks *hooks = seam->scope->hooks;
    if (!hooks->observer)
        return;
    ndfc_value *all = frame_all_params(seam);
    ndfc_value *params = hook_without_images(all);
    ndfc_value *safe = secret_redact_value(params);
    hooks->observer(hooks->observer_context, schema_events[seam->event].name, safe);
    ndfc_free(safe);
    ndfc_free(params);
    ndfc_free(all);
}

bool seam_close(seam *seam)
{
    bool may_have_arrived = false;
    attempt *attempt = seam->attempt;
    if (attempt && attempt->pause) {
        clock_cancel(clock_of(seam), &attempt->pause);
    } else if (attempt && attempt->call.frame) {
        const hook_member_settings *settings = &attempt->handler->member->settings;
        may_have_arrived = attempt->call.sent;
        settings->transport->withdraw(settings->context, &attempt->call);
    }
    if (attempt)
        attempt_free(seam);
    chain_free(seam->chain);
    ndfc_free(seam->params);
    free(seam->decided_by);
    free(seam->skipped);
    free(seam->problem);
    *seam = (struct seam){0};
    return may_have_arrived;
}
