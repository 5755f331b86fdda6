/* TOOL_EXEC: the model's calls in order, and where the turn goes after them. */
#include <inttypes.h>

#include "chat/tools/call.h"
#include "chat/turn/phases.h"
#include "hook/abridge.h"

static bool is_at_start(const run *run)
{
    return run->tools->index == 0 && !run->tools->running;
}

static ndfc_value *propose_trigger(run *run)
{
    return NDFC_MAP({FIELD_UNREADS, ndfc_share(run->subject.unreads)}, {FIELD_TRIGGER, NULL});
}

static void pick_last_message(run *run, seam *seam)
{
    const ndfc_value *unreads = run->subject.unreads;
    ndfc_value *messages = ndfc_count(unreads) ? ndfc_share(unreads) : run_history(run);
    seam_fill_take(seam, FIELD_TRIGGER, ndfc_share(ndfc_last(messages)));
    ndfc_free(messages);
}

/* From here on, events are about the sender of the message that a handler has chosen. */
static void take_trigger(run *run, const seam *seam)
{
    subject *subject = &run->subject;
    bool was_chosen = subject->trigger_chosen;
    ndfc_replace_take(&subject->trigger,
                      hook_without_images(ndfc_get(seam->params, FIELD_TRIGGER)));
    subject->trigger_chosen = subject->trigger && seam_changed(seam, FIELD_TRIGGER);
    if (was_chosen || subject->trigger_chosen)
        turn_set_sender(run);
}

static bool has_call(const run *run)
{
    return (size_t)run->tools->index < ndfc_count(run->tools->calls);
}

static bool is_stopping(const run *run)
{
    return run->tools->pause.stopped && !run->review->rejection;
}

static void move_on(run *run, seam *seam)
{
    (void)seam;
    const config *config = run->chat->config;
    tools *tools = run->tools;
    turn_pause *pause = &tools->pause;
    bool follows_up =
        tools->must_read || (!pause->passed && !config->chatter.enable_action_suspend);
    if (run->review->rejection) {
        pause->stopped = pause->passed = false;
        turn_go(run, FOLLOW_UP); /* That phase waits before it tries again. */
    } else if (pause->stopped || !follows_up) {
        turn_go(run, WAIT_USER);
    } else if (tools->rounds < config->reply.max_tool_rounds) {
        pause->passed = false;
        turn_go(run, FOLLOW_UP);
    } else {
        trace_note(&run->trace, "It has had its %" PRId64 " rounds of tools.", tools->rounds);
        if (!run->review->dropped && tools->must_read)
            run->review->dropped = ndfc_format("The model used all its %" PRId64 " rounds of tools "
                                               "([reply] max_tool_rounds) without answering.",
                                               tools->rounds);
        turn_go(run, WAIT_USER);
    }
}

const step tool_exec_steps[] = {
    {"enter", .inner = transition_steps},
    {"pick the trigger", is_at_start, .event = EVENT_PICK_TRIGGER_MESSAGE, propose_trigger,
     pick_last_message, .resume = take_trigger},
    {"make each call", has_call, .repeats = true, .inner = call_steps},
    {"rest after a stop", is_stopping, .inner = cooldown_steps},
    {"move on", .act = move_on},
    {0},
};
