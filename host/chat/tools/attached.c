#include "chat/tools/attached.h"

#include <string.h>

#include "base/log.h"
#include "chat/outbox/review.h"
#include "chat/prompt/briefing.h"
#include "chat/tools/actions.h"

void attached_take(run *run, const ndfc_value *given)
{
    call_state *call = &run->tools->call;
    ndfc_error error;
    if (!review_stash(run, given, &call->attachments, &error)) {
        log_warning("what %s made in %s is not sent: %s", call_name(run), run->conversation->stream,
                    error.text);
        trace_note(&run->trace, "What %s made is not sent: %s.", call_name(run), error.text);
        call->remark = chat_phrase_with(run->chat, "result_unsendable", "detail", error.text);
    }
    /* An action that was to send something and has not would leave the chat with no answer. */
    call->must_read |= given && !call->attachments;
}

bool attached_are_due(const run *run)
{
    return run->tools->call.attachments != NULL;
}

/* Whether the model will speak through send_text, or after it has read a result. */
static bool has_more_to_say(run *run)
{
    const ndfc_value *calls = run->tools->calls;
    for (size_t i = 0; i < ndfc_count(calls); i++) {
        const char *name = tool_call_name(ndfc_at(calls, i));
        if (strcmp(name, "send_text") == 0 ||
            !tool_action(ndfc_find(briefing_brief(run)->registry, FIELD_NAME, name)))
            return true;
    }
    return false;
}

/* Words that stand beside a sticker are the answer, and would otherwise be lost. */
static const char *caption(run *run)
{
    const char *aside = run->tools->aside;
    bool is_reply = aside && run->chat->config->reply.send_plain_text &&
                    !review_has_said_words(run->review) && !has_more_to_say(run) &&
                    strcmp(aside, chat_phrase(run->chat, "suspend")) != 0;
    return is_reply ? aside : "";
}

static void pass_on(run *run, seam *seam)
{
    (void)seam;
    call_state *call = &run->tools->call;
    if (!tool_action(call->tool)) {
        call->remark = made_offer(run, call->attachments);
    } else if (review_is_full(run)) {
        call_conclude(run, "result_too_many", NULL);
        trace_note(&run->trace, "What %s made is not sent: the turn has reached [reply] max_sends.",
                   call_name(run));
    } else {
        review_propose(run, caption(run), NULL, NULL, call->attachments);
        ndfc_assign(&run->tools->aside, NULL);
    }
}

/* The action's own result stands, unless review did not let its reply go out. */
static void report(run *run, const seam *seam)
{
    (void)seam;
    if (run->review->verdict != VERDICT_SEND || !run->tools->call.result)
        actions_conclude_by_verdict(run);
}

const step attached_steps[] = {
    {"offer or propose them", .act = pass_on},
    {"review an action's", review_is_due, .inner = review_steps, report},
    {0},
};
