#include "chat/command/call.h"

#include <stdlib.h>

#include "base/dice.h"
#include "base/log.h"
#include "chat/conversation/recovery.h"
#include "chat/conversation/schedule.h"
#include "chat/outbox/handler_reply.h"
#include "chat/outbox/review.h"
#include "store/conversations.h"

enum {
    /* Intake waits this long, so that a message which follows /reset or /mute finds it done. A
     * slower command holds up only the commands behind it. */
    PATIENCE_MS = 3 * SECOND_MS,
};

typedef struct command_run {
    run run;
    review review;
    timer *patience;
    char *title;
} command_run;

char *command_title(const chat *chat, const job *job)
{
    return ndfc_format("%s%s", chat->config->bot.command_prefix,
                       ndfc_get_text(job->command, FIELD_NAME));
}

static const char *title_of(const run *run)
{
    return ((const command_run *)run)->title;
}

static const char *plugin_of(const run *run)
{
    return ndfc_get_text(run->job.command, FIELD_PLUGIN);
}

/* The sender is told no more than the phrase. The cause is for the trace. */
static void fail(run *run, const char *phrase, const char *what, const char *cause)
{
    free(run->job.text);
    run->job.text = chat_phrase_with(run->chat, phrase, "command", title_of(run));
    trace_decide(&run->trace, OUTCOME_COMMAND, "%s %s: %s.", title_of(run), what, cause);
}

static void examine(run *run, seam *seam)
{
    (void)seam;
    const job *job = &run->job;
    run->over = !job->id; /* The store has failed, and the chat is about to halt. */
    if (job->source)
        trace_decide(&run->trace, OUTCOME_COMMAND, "%s", job->source);
    else if (job->has_begun)
        fail(run, "command_uncertain", "may or may not have run", "the host was interrupted");
}

static void mark(run *run, seam *seam)
{
    (void)seam;
    run->job.has_begun = true;
    run->has_effects = true;
    job_save(run->conversation, &run->job);
    run_await_commit(run);
}

static ndfc_value *present_command(run *run)
{
    ndfc_value *params = ndfc_copy(run->job.event);
    ndfc_set(params, FIELD_MESSAGE, run->job.trigger);
    return params;
}

static void take_reply(run *run, const seam *seam)
{
    const job *job = &run->job;
    ndfc_error error;
    if (seam->failure == SEAM_UNREACHED) {
        fail(run, "command_unavailable", "was not run", seam->problem);
    } else if (seam->failure) {
        fail(run, "command_uncertain", "may or may not have run", seam->problem);
    } else if (!handler_reply_read(run, seam, &error)) {
        fail(run, "command_unsendable", "ran, but its reply cannot be sent", error.text);
        log_warning("%s: %s", run->conversation->stream, run->trace.reason);
    } else {
        trace_decide(&run->trace, OUTCOME_COMMAND, "%s ran %s%s.", plugin_of(run), title_of(run),
                     *job->text || job->attachments ? "" : ", and had no reply");
    }
    ndfc_assign(&run->trace.decided_by, plugin_of(run));
}

/* A replay needs the state that the command has left, if the plugin's handlers can read that. */
static ndfc_value *recording_of(const run *run)
{
    const ndfc_value *manifest = hooks_manifest(run->chat->hooks, plugin_of(run));
    ndfc_value *states =
        ndfc_count(ndfc_get(manifest, FIELD_SUBSCRIBE)) ? states_changed(&run->states) : NULL;
    return states ? NDFC_MAP({TRACE_STATES_KEY, states}) : NULL;
}

static ndfc_value *without_words(const ndfc_value *step)
{
    return only_fields(step, (const char *[]){"kind", "at_us", "us", "event", "plugin", "decision",
                                              "name", "task", "model", "usage", "cost", NULL});
}

static void finish(run *run, seam *seam)
{
    (void)seam;
    job *job = &run->job;
    if ((job->text && *job->text) || job->attachments) {
        run->subject.trigger = ndfc_share(job->trigger); /* as an erasure may have left it */
        handler_reply_queue(run, NULL);
    }
    if (run->states.erased) { /* Its plugin may have shown their words to a model. */
        ndfc_replace_take(&run->trace.steps, ndfc_transform(run->trace.steps, without_words));
        run->scope.steps = run->trace.steps;
    }
    ndfc_value *messages = NDFC_LIST(ndfc_share(job->trigger));
    trace_write_take(&run->trace, messages, "", recording_of(run));
    ndfc_free(messages);
    store_touch_conversation(run->chat->store, run->conversation->id);
    review_finish_job(run);
    run->has_effects = false;
    chat_check_drained(run->chat);
}

static const step command_steps[] = {
    {"see whether it may run", .act = examine},
    {"mark it", run_is_undecided, .act = mark},
    {"call its plugin", run_is_undecided, .event = EVENT_CALL_COMMAND, present_command,
     .resume = take_reply},
    {"store the reply", .act = finish},
    {0},
};

/* The lane */

static void lose_patience(void *context)
{
    command_run *whole = context;
    whole->patience = NULL;
    whole->run.conversation->awaits_command = false;
    conversation_schedule(whole->run.conversation);
}

static void clear(run *run)
{
    command_run *whole = (command_run *)run;
    run->conversation->awaits_command = false;
    clock_cancel(run->chat->clock, &whole->patience);
    review_clear(run->review);
    free(whole->title);
}

void command_begin(conversation *conversation, const ndfc_value *recorded)
{
    /* A call with effects is never repeated, so there is nothing to give up. */
    static const run_kind kind = {LANE_COMMAND, clear};
    command_run *whole = run_new(sizeof *whole, &kind, conversation);
    run *run = &whole->run;
    run->review = &whole->review;
    run->job = job_next(conversation, LANE_COMMAND);
    whole->title = command_title(run->chat, &run->job);
    conversation->awaits_command = true;
    clock_arm(run->chat->clock, &whole->patience, PATIENCE_MS, lose_patience, whole);

    run->trace.cause = CAUSE_COMMAND;
    run->trace.horizon = run->job.seq;
    uint64_t seed = dice_mix_text(run->chat->seed, conversation->stream);
    trace_open(&run->trace, dice_mix(seed, (uint64_t)run->job.seq), recorded);
    run_open(run, (work_id){WORK_JOB, run->job.id});
    run->scope.command = run->job.command;
    run_set_sender(run, run->job.trigger, run->trace.began_ms);
    machine_start(run, command_steps);
}
