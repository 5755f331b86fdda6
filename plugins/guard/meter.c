#include "plugins/guard/meter.h"

#include <stdlib.h>

typedef struct meter {
    ndfc_call *call;
    watch *watch;
    ndfc_value *requests;
    size_t next;
    meter_done *done;
} meter;

static ndfc_asked counted;

static void ask_next(meter *meter)
{
    ndfc_value *params = ndfc_copy(ndfc_at(meter->requests, meter->next));
    ndfc_unset(params, "refusal");
    ndfc_unset(params, "budget");
    /* A replay needs only the readings that can refuse something. */
    if (ndfc_has(params, "limit"))
        ndfc_set(params, "stream_id", ndfc_get(ndfc_params(meter->call), "stream_id"));
    ndfc_ask_take(ndfc_plugin_of(meter->call), "count", params, counted, meter);
}

static void counted(void *context, const ndfc_value *answer, const char *error)
{
    meter *meter = context;
    const ndfc_value *request = ndfc_at(meter->requests, meter->next++);
    if (!error && ndfc_has(request, "budget"))
        watch_note(meter->watch, ndfc_get(request, "budget"), ndfc_get_int(answer, "total"));
    if (error) {
        ndfc_refuse(meter->call, "cannot count %s: %s", ndfc_get_text(request, "key"), error);
    } else if (!ndfc_get_bool(answer, "allowed")) {
        meter->done(meter->call, request);
    } else if (meter->next == ndfc_count(meter->requests)) {
        meter->done(meter->call, NULL);
    } else {
        ask_next(meter);
        return;
    }
    ndfc_free(meter->requests);
    free(meter);
}

ndfc_answer meter_ask_take(ndfc_call *call, watch *watch, ndfc_value *requests, meter_done *done)
{
    if (!ndfc_count(requests)) {
        ndfc_free(requests);
        return done(call, NULL);
    }
    meter *asking = ndfc_alloc(sizeof *asking);
    *asking = (meter){.call = call, .watch = watch, .requests = requests, .done = done};
    ask_next(asking);
    return ndfc_defer(call);
}
