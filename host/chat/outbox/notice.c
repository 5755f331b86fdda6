#include "chat/outbox/notice.h"

#include <stdlib.h>

#include "base/log.h"
#include "chat/conversation/silence.h"
#include "chat/outbox/attachments.h"

static ndfc_value *present_notice(run *run)
{
    return ndfc_copy(run->job.event);
}

bool notice_take_reply(run *run, const seam *seam, const char *what)
{
    job *job = &run->job;
    const char *text = ndfc_get_text(seam->params, FIELD_REPLY);
    int64_t limit = run->chat->config->limits.message_bytes;
    ndfc_error error = {"its text is over [limits] message_bytes"};
    ndfc_assign(&job->source, seam->decided_by);
    if (strlen(text) > (size_t)limit ||
        !attachments_stash(run->chat, ndfc_get(seam->params, FIELD_ATTACHMENTS), &job->attachments,
                           &error)) {
        trace_decide(&run->trace, OUTCOME_DROPPED, "%s answered %s, but %s", seam->decided_by, what,
                     error.text);
        log_warning("%s: %s", run->conversation->stream, run->trace.reason);
    } else if (!*text && !job->attachments) {
        trace_decide(&run->trace, OUTCOME_IGNORED, "No plugin had a reply to %s.", what);
    }
    ndfc_assign(&job->text, text);
    return run->trace.outcome == OUTCOME_NONE;
}

static bool is_for_bot(const run *run)
{
    return run->conversation->type == CHAT_TYPE_PRIVATE ||
           ndfc_get_bool(ndfc_get(run->job.event, FIELD_DATA), "to_bot");
}

static void take_reply(run *run, const seam *seam)
{
    char *what = ndfc_format("the notice \"%s\"", ndfc_get_text(run->job.event, FIELD_KIND));
    if (notice_take_reply(run, seam, what) && !is_for_bot(run))
        silence_if_quiet(run);
    free(what);
}

static bool is_on(const run *run)
{
    return run->conversation->settings.enabled;
}

/* Only a notice that has a step is traced, and one that no plugin wants needs no explaining. */
static void withhold_if_off(run *run, seam *seam)
{
    (void)seam;
    if (silence_if_off(run) && hooks_handle(run->chat->hooks, EVENT_ON_NOTICE))
        trace_note(&run->trace, "No plugin was shown the notice \"%s\".",
                   ndfc_get_text(run->job.event, FIELD_KIND));
}

const step notice_steps[] = {
    {"withhold it if the chat is off", .act = withhold_if_off},
    {"show it to plugins", is_on, .event = EVENT_ON_NOTICE, present_notice, .resume = take_reply},
    {0},
};
