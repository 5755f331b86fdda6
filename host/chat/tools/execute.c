#include "chat/tools/execute.h"

#include <stdlib.h>

#include "chat/outbox/review.h"
#include "chat/tools/actions.h"
#include "chat/tools/attached.h"

static void mark_running(run *run, seam *seam)
{
    (void)seam;
    if (run->tools->running)
        return;
    if (run->chat->draining) {
        machine_wait(run); /* The next start goes on from the last checkpoint. */
        return;
    }
    run->tools->running = true;
    run->kind->checkpoint(run);
    run_await_commit(run);
}

static void count_use(run *run)
{
    if (!ndfc_holds_text(run->tools->used_tools, call_name(run)))
        ndfc_push_take(run->tools->used_tools, ndfc_text(call_name(run)));
}

/* The default of run_tool_call */

static void check_known(run *run, seam *seam)
{
    (void)seam;
    const struct seam *outer = machine_seam(run, EVENT_RUN_TOOL_CALL);
    const char *name = call_name(run);
    bool runnable =
        schema_is_action(name) || hooks_have_tool(run->chat->hooks, name) || run->chat->replayer;
    run->tools->call.concluded = outer && seam_changed(outer, FIELD_RESULTS);
    if (!run->tools->call.concluded && (!run->tools->call.tool || !runnable)) {
        call_conclude(run, "result_unknown", NULL);
        run->tools->call.must_read = true;
    }
}

static bool is_action(const run *run)
{
    return tool_action(run->tools->call.tool);
}

static bool is_open_action(const run *run)
{
    return call_is_open(run) && is_action(run);
}

static bool is_open_tool(const run *run)
{
    return call_is_open(run) && !is_action(run);
}

static ndfc_value *ask_permission(run *run)
{
    return NDFC_MAP(
        {FIELD_NAME, ndfc_text(call_name(run))}, {FIELD_MESSAGE, ndfc_share(run->subject.trigger)},
        {FIELD_ARGS, ndfc_share(run->tools->call.args)}, {FIELD_DENY, ndfc_bool(false)});
}

static void take_permission(run *run, const seam *seam)
{
    const ndfc_value *deny = ndfc_get(seam->params, FIELD_DENY);
    const char *reason = ndfc_as_text(deny);
    ndfc_replace_take(&run->tools->call.args, ndfc_share(ndfc_get(seam->params, FIELD_ARGS)));
    if (!ndfc_as_bool(deny) && !*reason) {
        run->tools->call.ran = true;
        count_use(run);
        return;
    }
    call_conclude(run, "result_denied", reason);
    free(run->review->dropped);
    run->review->dropped = ndfc_format("%s denied %s%s%s", seam->decided_by, call_name(run),
                                       *reason ? ": " : ".", reason);
}

static bool is_built_in(const run *run)
{
    return call_is_open(run) && schema_is_action(call_name(run));
}

static bool is_replayed(const run *run)
{
    return call_is_open(run) && run->chat->replayer;
}

static const ndfc_value *recorded_step(const run *run, bool needed)
{
    return run->chat->replayer->recorded_call(run->chat->replayer, call_current(run), needed);
}

static void use_recorded_result(run *run, seam *seam)
{
    (void)seam;
    const ndfc_value *step = recorded_step(run, true);
    if (!step) {
        call_conclude(run, "result_failed", "The recording has no result for this call.");
        return;
    }
    run->tools->call.result =
        ndfc_share(ndfc_get(step, ndfc_has(step, "returned") ? "returned" : "result"));
    ndfc_value *attachments = run->chat->replayer->recorded_attachments(run->chat->replayer, step);
    attached_take(run, attachments);
    ndfc_free(attachments);
    if (ndfc_has(step, "remark"))
        ndfc_assign(&run->tools->call.remark, ndfc_get_text(step, "remark"));
    run->tools->call.must_read = ndfc_get_bool(step, "must_read");
    run->tools->call.concluded = true;
}

static ndfc_value *address_owner(run *run)
{
    return NDFC_MAP({FIELD_NAME, ndfc_text(call_name(run))},
                    {FIELD_ARGS, ndfc_share(run->tools->call.args)},
                    {FIELD_MESSAGE, ndfc_share(run->subject.trigger)}, {FIELD_RESULT, NULL});
}

static void take_owner_result(run *run, const seam *seam)
{
    run->tools->call.result = ndfc_share(ndfc_get(seam->params, FIELD_RESULT));
    if (seam->failure == SEAM_UNCERTAIN)
        call_conclude_uncertain(run, seam->problem);
    else if (seam->failure)
        call_conclude(run, "result_failed", seam->problem);
    run->tools->call.must_read |= seam->failure != SEAM_SOUND;
    run->tools->call.returned = ndfc_share(run->tools->call.result);
    attached_take(run, ndfc_get(seam->params, FIELD_ATTACHMENTS));
}

static bool ran_action(const run *run)
{
    return run->tools->call.ran && is_action(run);
}

static bool ran_tool(const run *run)
{
    return run->tools->call.ran && !is_action(run);
}

static ndfc_value *show_result(run *run)
{
    return NDFC_MAP({FIELD_NAME, ndfc_text(call_name(run))},
                    {FIELD_ARGS, ndfc_share(run->tools->call.args)},
                    {FIELD_RESULT, ndfc_share(run->tools->call.result)});
}

static void take_result(run *run, const seam *seam)
{
    ndfc_replace_take(&run->tools->call.result, ndfc_share(ndfc_get(seam->params, FIELD_RESULT)));
}

static void fill_results(run *run, seam *seam)
{
    (void)seam;
    struct seam *outer = machine_seam(run, EVENT_RUN_TOOL_CALL);
    if (outer)
        seam_fill_take(outer, FIELD_RESULTS, NDFC_LIST(ndfc_share(run->tools->call.result)));
}

static const step default_steps[] = {
    {"check that it exists", .act = check_known},
    {"ask permission for an action", is_open_action, .event = EVENT_BEFORE_ACTION_CALL,
     ask_permission, .resume = take_permission},
    {"or for a tool", is_open_tool, .event = EVENT_BEFORE_TOOL_CALL, ask_permission,
     .resume = take_permission},
    {"run the host's own", is_built_in, .act = actions_run},
    {"review what it says", review_is_due, .inner = review_steps, actions_report},
    {"or use its recorded result", is_replayed, .act = use_recorded_result},
    {"or mark it as running", call_is_open, .act = mark_running},
    {"and call its owner", call_is_open, .event = EVENT_CALL_TOOL, address_owner,
     .resume = take_owner_result},
    {"pass on what it made", attached_are_due, .inner = attached_steps},
    {"show an action's result", ran_action, .event = EVENT_AFTER_ACTION_CALL, show_result,
     .resume = take_result},
    {"or a tool's", ran_tool, .event = EVENT_AFTER_TOOL_CALL, show_result, .resume = take_result},
    {"give run_tool_call the result", .act = fill_results},
    {0},
};

/* The event itself */

static bool is_live(const run *run)
{
    return !run->chat->replayer;
}

static bool was_replaced(const run *run)
{
    return !is_live(run) && ndfc_get_bool(recorded_step(run, false), "replaced");
}

static bool has_live_handler(const run *run)
{
    return is_live(run) && hooks_handle(run->chat->hooks, EVENT_RUN_TOOL_CALL);
}

static ndfc_value *propose_run(run *run)
{
    return NDFC_MAP({FIELD_CALLS, NDFC_LIST(ndfc_share(call_current(run)))},
                    {FIELD_TRIGGER_MSG, ndfc_share(run->subject.trigger)},
                    {FIELD_RESULTS, ndfc_list()});
}

static void take_results(run *run, const seam *seam)
{
    bool by_default = run->tools->call.concluded || run->tools->call.ran;
    run->tools->call.replaced = !run->tools->call.ran && (seam->acted || seam->failure);
    if (seam->failure && !by_default)
        call_conclude_uncertain(run, seam->problem);
    else
        ndfc_replace_take(&run->tools->call.result,
                          ndfc_share(ndfc_at(ndfc_get(seam->params, FIELD_RESULTS), 0)));
    if (run->tools->call.replaced) {
        count_use(run);
        run->tools->call.returned = ndfc_share(run->tools->call.result);
    }
}

const step execute_steps[] = {
    {"mark it as running", has_live_handler, .act = mark_running},
    {"run it", is_live, .event = EVENT_RUN_TOOL_CALL, propose_run, .inner = default_steps,
     take_results},
    {"or, in a replay, use what a handler gave", was_replaced, .act = use_recorded_result},
    {"or replay the default", is_replayed, .inner = default_steps},
    {0},
};
