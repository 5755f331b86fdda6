#include "plugins/kit/typing.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum {
    LONGEST_MS = 135 * 1000, /* in case the turn's end never reaches us */
    MAX_INDICATORS = 16,
};

typedef struct kit_indicator {
    kit_typing *typing;
    ndfc_plugin *plugin;
    char *stream_id;
    int64_t shown_ms;
    ndfc_timer *timer;
    struct kit_indicator *next;
} indicator;

static void stop(kit_typing *typing, indicator *indicator)
{
    LL_DELETE(typing->indicators, indicator);
    ndfc_timer_cancel(indicator->timer);
    free(indicator->stream_id);
    free(indicator);
}

static void show(void *context)
{
    indicator *indicator = context;
    kit_typing *typing = indicator->typing;
    indicator->timer = NULL;
    if (indicator->shown_ms >= LONGEST_MS ||
        !typing->show(ndfc_context(indicator->plugin), indicator->stream_id)) {
        stop(typing, indicator);
        return;
    }
    indicator->shown_ms += typing->refresh_ms;
    indicator->timer = ndfc_after(indicator->plugin, typing->refresh_ms, show, indicator);
}

ndfc_answer kit_typing_follow(kit_typing *typing, ndfc_call *call)
{
    const char *stream_id = ndfc_get_text(ndfc_params(call), "stream_id");
    size_t others = 0;
    indicator *each, *next;
    LL_FOREACH_SAFE (typing->indicators, each, next) {
        if (strcmp(each->stream_id, stream_id) == 0)
            stop(typing, each);
        else
            others++;
    }
    if (ndfc_is(ndfc_params(call), "to_phase", "MODEL_TURN") && others < MAX_INDICATORS) {
        indicator *added = ndfc_alloc(sizeof *added);
        *added = (indicator){typing, ndfc_plugin_of(call), ndfc_strdup(stream_id)};
        LL_PREPEND(typing->indicators, added);
        show(added);
    }
    return ndfc_pass(call);
}

void kit_typing_subscribe(ndfc_plugin *plugin, const char *platform, ndfc_handler *handler)
{
    static const char *const phases[] = {"MODEL_TURN", "WAIT_USER"};
    for (size_t i = 0; i < NDFC_COUNT(phases); i++) {
        ndfc_subscription *subscription = ndfc_on(plugin, "session_transition", 0, handler);
        ndfc_only_fields(subscription, "to_phase");
        ndfc_only_when_take(subscription, "platform", ndfc_text(platform));
        ndfc_only_when_take(subscription, "to_phase", ndfc_text(phases[i]));
    }
}

void kit_typing_stop(kit_typing *typing)
{
    while (typing->indicators)
        stop(typing, typing->indicators);
}
