#include "chat/outbox/notice.h"

#include <stdlib.h>

#include "chat/conversation/silence.h"
#include "chat/outbox/handler_reply.h"

static bool is_for_bot(const run *run)
{
    return run->conversation->type == CHAT_TYPE_PRIVATE ||
           ndfc_get_bool(ndfc_get(run->job.event, FIELD_DATA), "to_bot");
}

static void take_reply(run *run, const seam *seam)
{
    char *what = ndfc_format("the notice \"%s\"", ndfc_get_text(run->job.event, FIELD_KIND));
    if (handler_reply_accept(run, seam, what) && !is_for_bot(run))
        silence_if_quiet(run);
    free(what);
}

static bool is_on(const run *run)
{
    return run->conversation->settings.enabled;
}

/* The note gives the trace a step, so that it is stored. One that no plugin wants needs none. */
static void withhold_if_off(run *run, seam *seam)
{
    (void)seam;
    if (silence_if_off(run) && hooks_handle(run->chat->hooks, EVENT_ON_NOTICE))
        trace_note(&run->trace, "No plugin was shown the notice \"%s\".",
                   ndfc_get_text(run->job.event, FIELD_KIND));
}

const step notice_steps[] = {
    {"withhold it if the chat is off", .act = withhold_if_off},
    {"show it to plugins", is_on, .event = EVENT_ON_NOTICE, run_job_event, .resume = take_reply},
    {0},
};
