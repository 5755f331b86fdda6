/* The gate: asking plugins whether to answer, what holds if they fail, and asking them again. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "chat/turn/phases.h"
#include "chat/turn/records.h"

void gate_take_recheck(run *run)
{
    collection *collection = &run->turn->collection;
    trace *trace = &run->trace;
    bool is_due = collection->recheck_ms && collection->recheck_ms <= trace->began_ms;
    if (!is_due || trace->cause != CAUSE_MESSAGE || run->conversation->has_unasked)
        return;
    collection->recheck_ms = 0;
    if (ndfc_count(run->subject.unreads))
        trace->cause = CAUSE_RECHECK;
}

bool gate_is_faced(const run *run)
{
    return run->trace.cause == CAUSE_MESSAGE || run->trace.cause == CAUSE_RECHECK;
}

static bool is_silent_on_failure(const run *run)
{
    return run->chat->config->chatter.silent_when_gate_fails &&
           run->conversation->type == CHAT_TYPE_GROUP && !run->turn->collection.is_addressed;
}

static int64_t count_fresh(const run *run)
{
    int64_t count = (int64_t)ndfc_count(run->subject.unreads);
    return run->turn->collection.fresh < count ? run->turn->collection.fresh : count;
}

/* The messages that the gate has not seen, or the last message if it has seen all. Those with these
 * `ids` are added. */
static ndfc_value *latest_and(const run *run, const ndfc_value *ids)
{
    const ndfc_value *unreads = run->subject.unreads;
    int64_t count = count_fresh(run) ? count_fresh(run) : 1;
    ndfc_value *latest = ndfc_list();
    for (size_t i = 0; i < ndfc_count(unreads); i++)
        if ((int64_t)(ndfc_count(unreads) - i) <= count ||
            ndfc_holds_text(ids, message_id(ndfc_at(unreads, i))))
            ndfc_push(latest, ndfc_at(unreads, i));
    return latest;
}

static ndfc_value *describe_view(const collection *collection)
{
    const store_view *view = &collection->view;
    if (!view->id)
        return NULL;
    ndfc_value *described =
        NDFC_MAP({FIELD_ID, ndfc_int(view->id)}, {FIELD_UNREAD_COUNT, ndfc_int(view->unread_count)},
                 {FIELD_HISTORY_LIMIT, ndfc_int(view->history_limit)});
    if (collection->follows)
        ndfc_set_take(described, FIELD_FOLLOWS, ndfc_int(collection->follows));
    return described;
}

ndfc_value *gate_supply(run *run, const char *field)
{
    const collection *collection = &run->turn->collection;
    if (strcmp(field, FIELD_LATEST) == 0)
        return latest_and(run, NULL);
    if (strcmp(field, FIELD_MENTIONED) == 0)
        return ndfc_bool(collection->view.mention_seq);
    if (strcmp(field, FIELD_ONE_SENDER) == 0)
        return ndfc_bool(!collection->view.other_seq);
    if (strcmp(field, FIELD_VIEW) == 0)
        return describe_view(collection);
    if (strcmp(field, FIELD_UNREADS) != 0)
        return NULL;
    collection_read_earlier(run);
    return ndfc_share(run->subject.unreads);
}

static ndfc_value *ask_gate(run *run)
{
    const collection *collection = &run->turn->collection;
    ndfc_value *params =
        NDFC_MAP({FIELD_FRESH, ndfc_int(count_fresh(run))}, {FIELD_PROCEED, ndfc_bool(false)},
                 {FIELD_REASON, ndfc_text("")}, {FIELD_MUTATIONS, ndfc_text("")},
                 {FIELD_FORCE_STOP_MINUTES, NULL},
                 {FIELD_PERSONA, ndfc_text(conversation_persona(run->conversation))});
    if (run->trace.persona_ms)
        ndfc_set_take(params, FIELD_PERSONA_TIME,
                      ndfc_float((double)run->trace.persona_ms / SECOND_MS));
    if (collection->recheck_ms) {
        double left_ms = fmax((double)(collection->recheck_ms - run->trace.began_ms), 1);
        ndfc_set_take(params, FIELD_ASK_AGAIN_SECONDS, ndfc_float(left_ms / SECOND_MS));
    }
    if (is_silent_on_failure(run))
        ndfc_set_take(params, FIELD_SILENT_ON_FAILURE, ndfc_bool(true));
    return params;
}

/* What a plugin that has never started would subscribe to is not known, so it may be the gate. */
static void decide_by_default(run *run, seam *seam)
{
    bool has_failed = seam->skipped || hooks_are_incomplete(run->chat->hooks);
    seam_fill_take(seam, FIELD_PROCEED, ndfc_bool(!has_failed || !is_silent_on_failure(run)));
}

static void take_refusal(run *run, const seam *seam)
{
    const char *reason = run->trace.gate_reason;
    trace_decide(&run->trace, OUTCOME_REFUSED, "%s refused%s%s", seam->decided_by,
                 *reason ? ": " : ".", reason);
    if (ndfc_get_bool(seam->params, FIELD_UNANSWERED))
        records_note_refusal(run);
    turn_pause *pause = &run->tools->pause;
    pause->stopped = ndfc_get(seam->params, FIELD_FORCE_STOP_MINUTES) != NULL;
    pause->stop_minutes = ndfc_get_float(seam->params, FIELD_FORCE_STOP_MINUTES);
}

static void take_failure(run *run, const seam *seam)
{
    trace_decide(&run->trace, OUTCOME_REFUSED,
                 "The gate has no verdict, since %s %s. The bot was not addressed, and [plugin] "
                 "silent_when_gate_fails is on.",
                 seam->skipped ? seam->skipped : "a plugin",
                 seam->skipped ? "failed" : "is not running");
}

/* The wait counts from the turn's start, which a replay repeats. A recheck cannot ask for another,
 * or a plugin could keep a silent conversation busy for ever. */
static void take_wait(run *run, const seam *seam)
{
    if (run->trace.cause == CAUSE_RECHECK || !seam_changed(seam, FIELD_ASK_AGAIN_SECONDS))
        return;
    int64_t wait_ms =
        chat_duration_ms(ndfc_get_float(seam->params, FIELD_ASK_AGAIN_SECONDS), DAY_MS);
    run->turn->collection.recheck_ms = wait_ms ? run->trace.began_ms + wait_ms : 0;
}

static void take_decision(run *run, const seam *seam)
{
    const ndfc_value *decision = seam->params;
    ndfc_assign(&run->trace.decided_by, seam->decided_by);
    ndfc_assign(&run->trace.gate_reason, ndfc_get_text(decision, FIELD_REASON));
    ndfc_assign(&run->question->mutations, ndfc_get_text(decision, FIELD_MUTATIONS));
    ndfc_assign(&run->subject.persona, ndfc_get_text(decision, FIELD_PERSONA));
    if (run->turn->collection.is_gate_void) {
        trace_decide(&run->trace, OUTCOME_REFUSED,
                     "A message for the bot came while the gate waited for a model, so the gate is "
                     "asked again, about all of them together.");
        turn_finish(run, NULL);
        return;
    }
    bool is_set = seam_changed(seam, FIELD_PROCEED);
    if (ndfc_get_bool(decision, FIELD_PROCEED) || (!is_set && seam->stopped))
        return;
    if (is_set)
        take_refusal(run, seam);
    else
        take_failure(run, seam);
    take_wait(run, seam);
    if (run->tools->pause.stopped)
        return;
    /* The trace cites what was judged. Each earlier message has had a trace of its own. */
    ndfc_replace_take(&run->subject.unreads, latest_and(run, ndfc_get(decision, FIELD_FOCUS)));
    turn_finish(run, NULL);
}

const step gate_steps[] = {
    {"ask the gate", gate_is_faced, .event = EVENT_PREPROCESS, ask_gate, decide_by_default,
     .resume = take_decision},
    {0},
};
