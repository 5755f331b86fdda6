#include "replay/recording.h"

#include <math.h>
#include <stdlib.h>

#include "chat/conversation/trace.h"

struct model_call {
    recording *recording;
    ndfc_value *step; /* or NULL */
    model_answered *answered;
    void *context;
    timer *timer;
};

/* The clock */

static recording *owner_of(host_clock *clock)
{
    return (recording *)((char *)clock - offsetof(recording, clock));
}

static int64_t now_ms(host_clock *clock)
{
    return owner_of(clock)->now_ms;
}

static int64_t ticks_us(host_clock *clock)
{
    return now_ms(clock) * 1000;
}

static timer *after(host_clock *clock, int64_t milliseconds, timer_fire *fire, void *context)
{
    host_clock *real = owner_of(clock)->real;
    return real->after(real, milliseconds, fire, context);
}

static void cancel_timer(host_clock *clock, timer *timer)
{
    clock_cancel(owner_of(clock)->real, &timer);
}

void recording_wind_to(recording *recording, double unix_seconds)
{
    int64_t time_ms = llround(unix_seconds * 1000);
    if (time_ms > recording->now_ms)
        recording->now_ms = time_ms;
}

/* The model */

static void cancel_call(model *model, model_call *call)
{
    (void)model;
    clock_cancel(call->recording->real, &call->timer);
    ndfc_free(call->step);
    free(call);
}

static model_outcome outcome_of(const ndfc_value *step)
{
    if (ndfc_get_bool(step, "overflow"))
        return MODEL_OVERFLOW;
    return step && !ndfc_get(step, "error") ? MODEL_ANSWERED : MODEL_FAILED;
}

static void answer(void *context)
{
    model_call *call = context;
    const ndfc_value *step = call->step;
    const ndfc_value *trace = call->recording->current->trace;
    double ended_us = ndfc_get_float(step, "at_us") + ndfc_get_float(step, "us") -
                      ndfc_get_float(trace, "intake_us");
    call->timer = NULL;
    recording_wind_to(call->recording, ndfc_get_float(trace, "time") + (ended_us / 1e6));
    call->answered(call->context,
                   &(model_answer){
                       .outcome = outcome_of(step),
                       .error = step ? ndfc_get_text(step, "error") : "the recording has no answer",
                       .model = ndfc_get_text(step, "model"),
                       .text = ndfc_get_text(step, "text"),
                       .calls = ndfc_get(step, "calls"),
                       .usage = ndfc_get(step, "usage"),
                       .spent = ndfc_get(step, "spent"),
                       .written = ndfc_has(step, "written") ? ndfc_get_text(step, "written") : NULL,
                       .cut = packed_value_named(cut_names, ndfc_get_text(step, "cut")),
                       .refusal = packed_value_named(refusal_names, ndfc_get_text(step, "refusal")),
                       .overtaken = ndfc_get_bool(step, "overtaken"),
                   });
    cancel_call(NULL, call);
}

void recording_remove(ndfc_value **list, const ndfc_value *item)
{
    ndfc_value *rest = ndfc_list();
    for (size_t i = 0; i < ndfc_count(*list); i++)
        if (ndfc_at(*list, i) != item)
            ndfc_push(rest, ndfc_at(*list, i));
    ndfc_replace_take(list, rest);
}

/* Takes the first item with this text under this key out of *unused. */
static ndfc_value *use(ndfc_value **unused, const char *key, const char *text)
{
    ndfc_value *found = ndfc_share(ndfc_find(*unused, key, text));
    recording_remove(unused, found);
    return found;
}

ndfc_value *recording_reading(recording *recording, const char *key)
{
    return use(&recording->current->readings, "key", key);
}

static model_call *ask(model *model, const model_request *request, model_answered *answered,
                       void *context)
{
    recording *recording = (struct recording *)model;
    model_call *call = ndfc_alloc(sizeof *call);
    *call = (model_call){recording, use(&recording->current->answers, "name", request->name),
                         answered, context};
    if (!call->step && !request->texts) /* No recording has vectors. */
        ndfc_push_take(recording->missing, ndfc_textf("the request %s", request->name));
    clock_arm(recording->real, &call->timer, 0, answer, call);
    return call;
}

const ndfc_value *recording_tool_step(const recording *recording, const ndfc_value *call)
{
    const ndfc_value *step = ndfc_find(ndfc_get(recording->current->trace, "steps"), "call_id",
                                       ndfc_get_text(call, "id"));
    return ndfc_is(step, "name", ndfc_get_text(call, "name")) ? step : NULL;
}

/* The steps that came from intake are left out, since intake is replayed by itself. */
void recording_load(recorded_run *run, const ndfc_value *trace)
{
    ndfc_replace_take(&run->trace, ndfc_share(trace));
    ndfc_replace_take(&run->readings, ndfc_share(ndfc_get(trace, "readings")));
    ndfc_replace_take(&run->answers, trace ? ndfc_list() : NULL);
    const ndfc_value *steps = ndfc_get(trace, "steps");
    for (size_t i = (size_t)ndfc_get_int(trace, TRACE_INTAKE_STEPS_KEY); i < ndfc_count(steps); i++)
        if (ndfc_has(ndfc_at(steps, i), "task"))
            ndfc_push(run->answers, ndfc_at(steps, i));
}

void recording_play_side(recording *recording, const ndfc_value *trace)
{
    recording_load(&recording->side, trace);
    recording->current = &recording->side;
}

void recording_open(recording *recording, host_clock *real, int64_t start_ms)
{
    *recording = (struct recording){
        .model = {ask, cancel_call},
        .clock = {now_ms, ticks_us, after, cancel_timer},
        .real = real,
        .now_ms = start_ms,
        .current = &recording->turn,
        .missing = ndfc_list(),
    };
}

void recording_close(recording *recording)
{
    recording_load(&recording->turn, NULL);
    recording_load(&recording->side, NULL);
    ndfc_free(recording->missing);
}
