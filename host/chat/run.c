/* Running a call. Before one with effects leaves the host, the turn is stored with `running` set.
 * If the host then dies, the next one knows not to run it again. */
#include <stdlib.h>

#include "chat/steps.h"

static void stored(void *context, const char *error)
{
    (void)error; /* a failure has dropped the turn before this could run */
    turn *turn = context;
    turn->waiter = NULL;
    machine_wake(turn);
}

static void mark_running(turn *turn, seam *seam)
{
    (void)seam;
    if (turn->running)
        return;
    machine_wait(turn);
    if (turn->chat->draining)
        return; /* the next start goes on from the last checkpoint */
    turn->running = true;
    turn_checkpoint(turn);
    turn->waiter = store_await(turn->chat->store, stored, turn);
}

static void count_use(turn *turn)
{
    if (!ndfc_holds_text(turn->used_tools, call_name(turn)))
        ndfc_push_take(turn->used_tools, ndfc_text(call_name(turn)));
}

/* The default of run_tool_call */

static void check_known(turn *turn, seam *seam)
{
    (void)seam;
    const struct seam *run = machine_seam(turn, EVENT_RUN_TOOL_CALL);
    const char *name = call_name(turn);
    bool runnable =
        actions_have(name) || hooks_have_tool(turn->chat->hooks, name) || turn->chat->director;
    turn->call.settled = run && seam_changed(run, "results");
    if (!turn->call.settled && (!turn->call.tool || !runnable)) {
        call_settle(turn, "result_unknown", NULL);
        turn->call.must_read = true;
    }
}

static bool is_action(const turn *turn)
{
    return ndfc_get_bool(turn->call.tool, "action");
}

static bool is_open_action(const turn *turn)
{
    return call_is_open(turn) && is_action(turn);
}

static bool is_open_tool(const turn *turn)
{
    return call_is_open(turn) && !is_action(turn);
}

static ndfc_value *ask_leave(turn *turn)
{
    return NDFC_MAP({"name", ndfc_text(call_name(turn))}, {"message", ndfc_share(turn->trigger)},
                    {"args", ndfc_share(turn->call.args)}, {"deny", ndfc_bool(false)});
}

static void heed_leave(turn *turn, const seam *seam)
{
    const ndfc_value *deny = ndfc_get(seam->params, "deny");
    const char *reason = ndfc_as_text(deny);
    ndfc_replace_take(&turn->call.args, ndfc_share(ndfc_get(seam->params, "args")));
    if (!ndfc_as_bool(deny) && !*reason) {
        turn->call.ran = true;
        count_use(turn);
        return;
    }
    call_settle(turn, "result_denied", reason);
    free(turn->dropped);
    turn->dropped = ndfc_format("%s denied %s%s%s", seam->decided_by, call_name(turn),
                                *reason ? ": " : ".", reason);
}

static bool is_built_in(const turn *turn)
{
    return call_is_open(turn) && actions_have(call_name(turn));
}

static bool is_replayed(const turn *turn)
{
    return call_is_open(turn) && turn->chat->director;
}

static const ndfc_value *recorded_step(const turn *turn, bool needed)
{
    return turn->chat->director->recall(turn->chat->director, call_in_hand(turn), needed);
}

static void recall_result(turn *turn, seam *seam)
{
    (void)seam;
    const ndfc_value *step = recorded_step(turn, true);
    if (!step) {
        call_settle(turn, "result_failed", "The recording has no result for this call.");
        return;
    }
    turn->call.result =
        ndfc_share(ndfc_get(step, ndfc_has(step, "returned") ? "returned" : "result"));
    turn->call.must_read = ndfc_get_bool(step, "must_read");
    turn->call.settled = true;
}

static ndfc_value *address_owner(turn *turn)
{
    return NDFC_MAP({"name", ndfc_text(call_name(turn))}, {"args", ndfc_share(turn->call.args)},
                    {"result", NULL});
}

static void take_owner_result(turn *turn, const seam *seam)
{
    turn->call.result = ndfc_share(ndfc_get(seam->params, "result"));
    if (seam->failure == SEAM_UNCERTAIN)
        call_settle_uncertain(turn, seam->problem);
    else if (seam->failure)
        call_settle(turn, "result_failed", seam->problem);
    turn->call.must_read |= seam->failure != SEAM_SOUND;
    turn->call.returned = ndfc_share(turn->call.result);
}

static bool ran_action(const turn *turn)
{
    return turn->call.ran && is_action(turn);
}

static bool ran_tool(const turn *turn)
{
    return turn->call.ran && !is_action(turn);
}

static ndfc_value *show_result(turn *turn)
{
    return NDFC_MAP({"name", ndfc_text(call_name(turn))}, {"args", ndfc_share(turn->call.args)},
                    {"result", ndfc_share(turn->call.result)});
}

static void take_result(turn *turn, const seam *seam)
{
    ndfc_replace_take(&turn->call.result, ndfc_share(ndfc_get(seam->params, "result")));
}

static void hand_up(turn *turn, seam *seam)
{
    (void)seam;
    struct seam *run = machine_seam(turn, EVENT_RUN_TOOL_CALL);
    if (run)
        seam_fill_take(run, "results", NDFC_LIST(ndfc_share(turn->call.result)));
}

static const step default_steps[] = {
    {"check that it exists", .act = check_known},
    {"ask leave for an action", is_open_action, .event = EVENT_BEFORE_ACTION_CALL, ask_leave,
     .resume = heed_leave},
    {"or for a tool", is_open_tool, .event = EVENT_BEFORE_TOOL_CALL, ask_leave,
     .resume = heed_leave},
    {"run the host's own", is_built_in, .act = actions_run},
    {"review what it says", review_is_due, .inner = review_steps, actions_report},
    {"or recall its result", is_replayed, .act = recall_result},
    {"or mark it as running", call_is_open, .act = mark_running},
    {"and call its owner", call_is_open, .event = EVENT_CALL_TOOL, address_owner,
     .resume = take_owner_result},
    {"show an action's result", ran_action, .event = EVENT_AFTER_ACTION_CALL, show_result,
     .resume = take_result},
    {"or a tool's", ran_tool, .event = EVENT_AFTER_TOOL_CALL, show_result, .resume = take_result},
    {"hand it up", .act = hand_up},
    {0},
};

/* The event itself */

static bool is_live(const turn *turn)
{
    return !turn->chat->director;
}

static bool was_replaced(const turn *turn)
{
    return !is_live(turn) && ndfc_get_bool(recorded_step(turn, false), "replaced");
}

static bool has_live_handler(const turn *turn)
{
    return is_live(turn) && hooks_handle(turn->chat->hooks, EVENT_RUN_TOOL_CALL);
}

static ndfc_value *propose_run(turn *turn)
{
    return NDFC_MAP({"calls", NDFC_LIST(ndfc_share(call_in_hand(turn)))},
                    {"trigger_msg", ndfc_share(turn->trigger)}, {"results", ndfc_list()});
}

static void take_results(turn *turn, const seam *seam)
{
    bool by_default = turn->call.settled || turn->call.ran;
    turn->call.replaced = !turn->call.ran && (seam->acted || seam->failure);
    if (seam->failure && !by_default)
        call_settle_uncertain(turn, seam->problem);
    else
        ndfc_replace_take(&turn->call.result,
                          ndfc_share(ndfc_at(ndfc_get(seam->params, "results"), 0)));
    if (turn->call.replaced) {
        count_use(turn);
        turn->call.returned = ndfc_share(turn->call.result);
    }
}

const step run_steps[] = {
    {"mark it as running", has_live_handler, .act = mark_running},
    {"run it", is_live, .event = EVENT_RUN_TOOL_CALL, propose_run, .inner = default_steps,
     take_results},
    {"or, in a replay, recall what a handler gave", was_replaced, .act = recall_result},
    {"or replay the default", is_replayed, .inner = default_steps},
    {0},
};
