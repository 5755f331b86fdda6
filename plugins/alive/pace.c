#include "plugins/alive/pace.h"

#include <math.h>
#include <stdlib.h>

enum {
    AFTER_EVERYONE = -1000,
    MAX_PAUSES = 4096
};

static const double least_seconds = 0.2;
static const double usual_seconds = 0.6;
static const double most_seconds = 8;

static const char parameters[] =
    "{\"type\": \"object\", \"properties\": {\"seconds\": {\"type\": \"number\", "
    "\"minimum\": 0.2, \"maximum\": 8, \"default\": 0.6}}}";

const char *pace_tool_name(const ndfc_plugin *plugin)
{
    return ndfc_get_text(ndfc_config(plugin), "pace_tool_name");
}

/* Models also send numbers as text. */
static double pause_seconds(const ndfc_call *call)
{
    const ndfc_value *seconds = ndfc_get(ndfc_get(ndfc_params(call), "args"), "seconds");
    const char *text = ndfc_as_text(seconds);
    char *end = NULL;
    double requested = strtod(text, &end);
    if (ndfc_type_of(seconds) == NDFC_TYPE_INT || ndfc_type_of(seconds) == NDFC_TYPE_FLOAT)
        requested = ndfc_as_float(seconds);
    else if (end == text)
        requested = usual_seconds;
    return fmin(most_seconds, fmax(least_seconds, requested));
}

static void end_pause(void *context)
{
    ndfc_call *call = context;
    ndfc_value *values = NDFC_MAP({"seconds", ndfc_float(pause_seconds(call))});
    char *result = ndfc_render(ndfc_phrase(ndfc_plugin_of(call), "pace_result"), values);
    ndfc_free(values);
    ndfc_change_take(call, "result", ndfc_text_take(result));
    ndfc_success(call);
}

static ndfc_answer begin_pause(ndfc_call *call)
{
    ndfc_after(ndfc_plugin_of(call), llround(pause_seconds(call) * 1000), end_pause, call);
    return ndfc_defer(call);
}

/* A turn may pause twice with the same arguments, so this repeated call is allowed. */
static ndfc_answer allow_repeat(ndfc_call *call)
{
    if (!ndfc_is(ndfc_get(ndfc_params(call), "call"), "name", pace_tool_name(ndfc_plugin_of(call))))
        return ndfc_pass(call);
    ndfc_change_take(call, "is_duplicate", ndfc_bool(false));
    return ndfc_success(call);
}

static ndfc_answer look_for_tool(ndfc_call *call)
{
    const char *name = pace_tool_name(ndfc_plugin_of(call));
    bool offered = ndfc_find(ndfc_get(ndfc_params(call), "tool_registry"), "name", name) ||
                   ndfc_find(ndfc_get(ndfc_params(call), "extra_tools"), "name", name);
    if (offered != ndfc_get_bool(ndfc_state(call), "pace_tool")) {
        ndfc_value *state = ndfc_map();
        ndfc_set_all(state, ndfc_state(call));
        ndfc_set_take(state, "pace_tool", ndfc_bool(offered));
        ndfc_keep_state_take(call, state);
    }
    return ndfc_pass(call);
}

void pace_start(ndfc_plugin *plugin)
{
    if (ndfc_get_bool(ndfc_config(plugin), "self_pace_tool")) {
        ndfc_tool(plugin, pace_tool_name(plugin), ndfc_phrase(plugin, "pace_description"),
                  parameters, begin_pause);
        /* A pause must not hold up the calls that would share its frame. */
        ndfc_manifest_take(plugin, "batch", ndfc_bool(false));
        ndfc_manifest_take(plugin, "max_in_flight", ndfc_int(MAX_PAUSES));
        ndfc_subscription *repeats =
            ndfc_on(plugin, "dedupe_tool_call", AFTER_EVERYONE, allow_repeat);
        ndfc_only_fields(repeats, "call");
        ndfc_only_when_take(repeats, "is_duplicate", ndfc_bool(true));
    }
    if (ndfc_set_anywhere(plugin, "pace_hint")) {
        ndfc_only_fields(ndfc_on(plugin, "inject_usables", AFTER_EVERYONE, look_for_tool),
                         "tool_registry extra_tools");
    }
}

bool pace_has_tool(const ndfc_call *call)
{
    return ndfc_get_bool(ndfc_state(call), "pace_tool") &&
           ndfc_get_bool(ndfc_params(call), "has_tools");
}
