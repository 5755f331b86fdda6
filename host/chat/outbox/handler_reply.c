#include "chat/outbox/handler_reply.h"

#include "base/log.h"
#include "chat/outbox/attachments.h"
#include "chat/outbox/review.h"

bool handler_reply_read(run *run, const seam *seam, ndfc_error *error)
{
    const char *text = ndfc_get_text(seam->params, FIELD_REPLY);
    if (strlen(text) > (size_t)run->chat->config->limits.message_bytes)
        return ndfc_fail(error, "its text is over [limits] message_bytes");
    ndfc_assign(&run->job.text, text);
    return attachments_stash(run->chat, ndfc_get(seam->params, FIELD_ATTACHMENTS),
                             &run->job.attachments, error);
}

bool handler_reply_accept(run *run, const seam *seam, const char *what)
{
    job *job = &run->job;
    ndfc_error error;
    ndfc_assign(&job->source, seam->decided_by);
    if (!handler_reply_read(run, seam, &error)) {
        trace_decide(&run->trace, OUTCOME_DROPPED, "%s answered %s, but %s", seam->decided_by, what,
                     error.text);
        log_warning("%s: %s", run->conversation->stream, run->trace.reason);
    } else if (!*job->text && !job->attachments) {
        trace_decide(&run->trace, OUTCOME_IGNORED, "No plugin had a reply to %s.", what);
    }
    return run_is_undecided(run);
}

void handler_reply_queue(run *run, const char *at)
{
    review_propose(run, run->job.text, NULL, at, run->job.attachments);
    review_skip(run);
}
