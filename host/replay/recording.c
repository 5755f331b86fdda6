#include "replay/recording.h"

#include <math.h>
#include <stdlib.h>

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
    double ended_us = ndfc_get_float(step, "at_us") + ndfc_get_float(step, "us");
    call->timer = NULL;
    recording_wind_to(call->recording,
                      ndfc_get_float(call->recording->trace, "time") + (ended_us / 1e6));
    call->answered(call->context,
                   &(model_answer){
                       .outcome = outcome_of(step),
                       .error = step ? ndfc_get_text(step, "error") : "the recording has no answer",
                       .model = ndfc_get_text(step, "model"),
                       .text = ndfc_get_text(step, "text"),
                       .calls = ndfc_get(step, "calls"),
                       .usage = ndfc_get(step, "usage"),
                   });
    cancel_call(NULL, call);
}

/* Takes the first item with this text under this key out of *unused. */
static ndfc_value *use(ndfc_value **unused, const char *key, const char *text)
{
    ndfc_value *found = ndfc_share(ndfc_find(*unused, key, text));
    ndfc_value *rest = ndfc_list();
    for (size_t i = 0; i < ndfc_count(*unused); i++)
        if (ndfc_at(*unused, i) != found)
            ndfc_push(rest, ndfc_at(*unused, i));
    ndfc_replace_take(unused, rest);
    return found;
}

ndfc_value *recording_reading(recording *recording, const char *key)
{
    return use(&recording->readings, "key", key);
}

static model_call *ask(model *model, const model_request *request, model_answered *answered,
                       void *context)
{
    recording *recording = (struct recording *)model;
    model_call *call = ndfc_alloc(sizeof *call);
    *call =
        (model_call){recording, use(&recording->answers, "name", request->name), answered, context};
    if (!call->step)
        ndfc_push_take(recording->missing, ndfc_textf("the request %s", request->name));
    clock_arm(recording->real, &call->timer, 0, answer, call);
    return call;
}

const ndfc_value *recording_tool_step(const recording *recording, const ndfc_value *call)
{
    const ndfc_value *step =
        ndfc_find(ndfc_get(recording->trace, "steps"), "call_id", ndfc_get_text(call, "id"));
    return ndfc_is(step, "name", ndfc_get_text(call, "name")) ? step : NULL;
}

void recording_play(recording *recording, const ndfc_value *trace)
{
    ndfc_replace_take(&recording->trace, ndfc_share(trace));
    ndfc_replace_take(&recording->readings, ndfc_share(ndfc_get(trace, "readings")));
    ndfc_replace_take(&recording->answers, ndfc_list());
    const ndfc_value *steps = ndfc_get(trace, "steps");
    for (size_t i = 0; i < ndfc_count(steps); i++)
        if (ndfc_has(ndfc_at(steps, i), "task"))
            ndfc_push(recording->answers, ndfc_at(steps, i));
    ndfc_replace_take(&recording->missing, ndfc_list());
}

void recording_open(recording *recording, host_clock *real, int64_t start_ms)
{
    *recording = (struct recording){
        .model = {ask, cancel_call},
        .clock = {now_ms, ticks_us, after, cancel_timer},
        .real = real,
        .now_ms = start_ms,
        .missing = ndfc_list(),
    };
}

void recording_close(recording *recording)
{
    ndfc_free(recording->trace);
    ndfc_free(recording->answers);
    ndfc_free(recording->readings);
    ndfc_free(recording->missing);
}
