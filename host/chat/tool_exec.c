/* TOOL_EXEC: the model's calls in order, and where the turn goes after them. */
#include <inttypes.h>

#include "chat/steps.h"
#include "chat/trace.h"
#include "hook/abridge.h"

static bool is_at_start(const turn *turn)
{
    return turn->call_index == 0 && !turn->running;
}

static ndfc_value *propose_trigger(turn *turn)
{
    return NDFC_MAP({"unreads", ndfc_share(turn->unreads)}, {"trigger", NULL});
}

static void pick_last_message(turn *turn, seam *seam)
{
    ndfc_value *messages =
        ndfc_count(turn->unreads) ? ndfc_share(turn->unreads) : turn_history(turn);
    seam_fill_take(seam, "trigger", ndfc_share(ndfc_last(messages)));
    ndfc_free(messages);
}

static void take_trigger(turn *turn, const seam *seam)
{
    ndfc_replace_take(&turn->trigger, hook_without_images(ndfc_get(seam->params, "trigger")));
}

static bool has_call(const turn *turn)
{
    return (size_t)turn->call_index < ndfc_count(turn->calls);
}

static bool is_stopping(const turn *turn)
{
    return turn->stopped && !turn->rejection;
}

static void move_on(turn *turn, seam *seam)
{
    (void)seam;
    const config *config = turn->chat->config;
    bool follows_up = turn->must_read || (!turn->passed && !config->chatter.enable_action_suspend);
    if (turn->rejection) {
        turn->stopped = turn->passed = false;
        turn_go(turn, FOLLOW_UP); /* which waits before it tries again */
    } else if (turn->stopped || !follows_up) {
        turn_go(turn, WAIT_USER);
    } else if (turn->rounds < config->reply.max_tool_rounds) {
        turn->passed = false;
        turn_go(turn, FOLLOW_UP);
    } else {
        trace_note(turn, "It has had its %" PRId64 " rounds of tools.", turn->rounds);
        if (!turn->dropped && turn->must_read)
            turn->dropped = ndfc_format("The model used all its %" PRId64 " rounds of tools "
                                        "([reply] max_tool_rounds) without answering.",
                                        turn->rounds);
        turn_go(turn, WAIT_USER);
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
