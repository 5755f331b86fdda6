#include "replay/rerun.h"

#include <math.h>

#include "chat/conversation/run.h"
#include "chat/conversation/schedule.h"
#include "chat/methods/report.h"
#include "chat/turn/interruption.h"
#include "replay/compare.h"
#include "store/conversations.h"
#include "store/people.h"
#include "store/traces.h"

enum {
    MAX_READ_AHEAD = 1000
};

/* Traces */

typedef enum trace_kind {
    TRACE_TURN,
    TRACE_SEND,   /* or a notice, or a timer */
    TRACE_INTAKE, /* of a message that started no turn */
    TRACE_RECALL,
    TRACE_COMMAND, /* it is not run again, but the state that it left is restored */
    TRACE_CONTROL, /* a reset or a mute */
    TRACE_OTHER,   /* nothing of it is played */
} trace_kind;

static trace_kind kind_of(const ndfc_value *trace)
{
    outcome outcome = outcome_named(ndfc_get_text(trace, FIELD_OUTCOME));
    if (!ndfc_has(trace, "seed"))
        return outcome == OUTCOME_RECALLED ? TRACE_RECALL : TRACE_OTHER;
    /* A try that was not answered has changed nothing. */
    if (ndfc_is(trace, "cause", cause_names[CAUSE_JOB]))
        return outcome == OUTCOME_RETRY || outcome == OUTCOME_FAILED ? TRACE_OTHER : TRACE_SEND;
    if (ndfc_is(trace, "cause", cause_names[CAUSE_CONTROL]))
        return TRACE_CONTROL;
    if (ndfc_has(trace, TRACE_STATES_KEY))
        return TRACE_COMMAND;
    if (outcome == OUTCOME_COMMAND || ndfc_has(trace, TRACE_INTERRUPTED_KEY))
        return TRACE_OTHER;
    if (ndfc_is(trace, "cause", cause_names[CAUSE_SEND]) ||
        ndfc_is(trace, "cause", cause_names[CAUSE_NOTICE]))
        return TRACE_SEND;
    if (outcome == OUTCOME_IGNORED || ndfc_get_bool(trace, "intake"))
        return TRACE_INTAKE;
    return outcome == OUTCOME_RECALLED ? TRACE_OTHER : TRACE_TURN;
}

static int64_t horizon_of(const ndfc_value *trace)
{
    return ndfc_get_int(trace, "horizon");
}

/* The last message that intake must have taken before a side trace is played. A send is never
 * paused as a turn is, so all that overlapped it is played before it. */
static int64_t needed_seq(const ndfc_value *side)
{
    int64_t seq = ndfc_get_int(ndfc_last(ndfc_get(side, "overlaps")), "seq");
    return seq > horizon_of(side) ? seq : horizon_of(side);
}

static int64_t time_ms_of(const ndfc_value *trace)
{
    return llround(ndfc_get_float(trace, "time") * SECOND_MS);
}

static const char *last_message_id(const ndfc_value *trace)
{
    return message_id(ndfc_last(ndfc_get(trace, "messages")));
}

/* The next trace after *id, with its prompts; or NULL. */
static ndfc_value *next_trace(store *store, int64_t conversation, int64_t *id)
{
    ndfc_value *row = store_trace_after(store, conversation, *id);
    if (!row)
        return NULL;
    *id = ndfc_get_int(row, "id");
    ndfc_value *trace = report_ask(store, "trace", row, NULL);
    ndfc_free(row);
    return trace;
}

/* Reads on to the next turn. False if nothing is left to play. */
static bool read_ahead(rerun *rerun)
{
    while (!rerun->turn && ndfc_count(rerun->sides) < MAX_READ_AHEAD) {
        ndfc_value *trace = next_trace(rerun->source, rerun->feed.source_id, &rerun->source_trace);
        if (!trace)
            break;
        trace_kind kind = kind_of(trace);
        rerun->damaged_traces += ndfc_get_bool(trace, "damaged");
        if (kind == TRACE_RECALL)
            ndfc_set_take(trace, "horizon",
                          ndfc_int(feed_seq_of(&rerun->feed, last_message_id(trace))));
        if (kind == TRACE_TURN)
            rerun->turn = ndfc_share(trace);
        else if (kind != TRACE_OTHER)
            ndfc_push(rerun->sides, trace);
        if (ndfc_has(trace, TRACE_TURN_NUMBER_KEY) && !rerun->has_read_turn) {
            rerun->lacks_start = ndfc_get_int(trace, TRACE_TURN_NUMBER_KEY) > 2;
            rerun->has_read_turn = true;
        }
        ndfc_free(trace);
    }
    rerun->stage = rerun->turn ? RERUN_BEFORE_TURN : RERUN_AFTER_TURN;
    rerun->overlap = 0;
    rerun->last_seq = horizon_of(rerun->turn);
    rerun->last_ms = time_ms_of(rerun->turn);
    recording_load(&rerun->recording->turn, rerun->turn);
    return rerun->turn || ndfc_count(rerun->sides);
}

/* Comparing */

static void note_plugins(ndfc_value *names, const ndfc_value *trace)
{
    const ndfc_value *steps = ndfc_get(trace, "steps");
    for (size_t i = 0; i < ndfc_count(steps); i++) {
        const ndfc_value *plugin = ndfc_get(ndfc_at(steps, i), "plugin");
        event_id event = schema_event(ndfc_get_text(ndfc_at(steps, i), "event"));
        if (plugin && !schema_events[event].effects &&
            !ndfc_holds_text(names, ndfc_as_text(plugin)))
            ndfc_push(names, plugin);
    }
}

/* The latest scratch trace of this kind that is about this message, or with NULL about any. */
static const ndfc_value *find_replayed(rerun *rerun, trace_kind kind, const char *id)
{
    const conversation *conversation = rerun->feed.conversation;
    store *store = conversation->chat->store;
    for (ndfc_value *trace; (trace = next_trace(store, conversation->id, &rerun->scratch_trace));)
        ndfc_push_take(rerun->replayed, trace);
    for (size_t i = ndfc_count(rerun->replayed); i-- > 0;) {
        const ndfc_value *trace = ndfc_at(rerun->replayed, i);
        if (kind_of(trace) == kind && (!id || strcmp(last_message_id(trace), id) == 0))
            return trace;
    }
    return NULL;
}

/* The scratch trace to compare with. Where the two set-ups differ on whether to ignore a message,
 * one has a turn's trace for it and the other has intake's. */
static const ndfc_value *counterpart(rerun *rerun, const ndfc_value *recorded)
{
    if (kind_of(recorded) == TRACE_SEND)
        return find_replayed(rerun, TRACE_SEND, NULL);
    const ndfc_value *turn = find_replayed(rerun, TRACE_TURN, NULL);
    return turn ? turn : find_replayed(rerun, TRACE_INTAKE, last_message_id(recorded));
}

static void compare_take(rerun *rerun, ndfc_value **recorded)
{
    const ndfc_value *replayed = counterpart(rerun, *recorded);
    compare_turns(*recorded, replayed, rerun->recording->missing, rerun->differences);
    note_plugins(rerun->recorded_plugins, *recorded);
    note_plugins(rerun->replayed_plugins, replayed);
    recording_remove(&rerun->replayed, replayed);
    ndfc_replace_take(&rerun->recording->missing, ndfc_list());
    ndfc_replace_take(recorded, NULL);
    rerun->turns++;
}

/* Playing */

static void begin(rerun *rerun, lane lane, const ndfc_value *recorded)
{
    conversation *conversation = rerun->feed.conversation;
    conversation->chat->callbacks->begin[lane](conversation, recorded);
}

/* Begins the run of a recorded trace, with the job that the original had. */
static void play(rerun *rerun, lane lane, const ndfc_value *trace)
{
    conversation *conversation = rerun->feed.conversation;
    const ndfc_value *packed_job = ndfc_get(trace, TRACE_JOB_KEY);
    job job = job_unpack(packed_job);
    ndfc_replace_take(&job.attachments, feed_attachments(&rerun->feed, job.attachments));
    if (packed_job && job_lane(&job) == lane)
        job_add_take(conversation, &job);
    job_clear(&job);
    recording_wind_to(rerun->recording, ndfc_get_float(trace, "time"));
    conversation->chat->epoch += ndfc_get_bool(trace, "refreshed");
    begin(rerun, lane, trace);
}

static void play_turn(rerun *rerun)
{
    /* The recording may have gone on to something else than the retry that the replay awaits. */
    if (!ndfc_is(rerun->turn, "cause", cause_names[CAUSE_RETRY]))
        ndfc_replace_take(&rerun->feed.conversation->parked_turn, NULL);
    feed_revise(&rerun->feed, ndfc_get_int(rerun->turn, TRACE_TURN_NUMBER_KEY));
    rerun->stage = RERUN_IN_TURN;
    rerun->recording->current = &rerun->recording->turn;
    play(rerun, LANE_TURN, rerun->turn);
}

static void play_side(rerun *rerun, const ndfc_value *trace)
{
    rerun->side = ndfc_share(trace);
    recording_remove(&rerun->sides, trace);
    recording_play_side(rerun->recording, trace);
    if (kind_of(trace) == TRACE_RECALL) {
        feed_recall(&rerun->feed, last_message_id(trace));
        ndfc_replace_take(&rerun->side, NULL);
    } else if (ndfc_is(trace, "cause", cause_names[CAUSE_JOB])) {
        play(rerun, LANE_TIMER, trace);
    } else if (kind_of(trace) == TRACE_COMMAND) {
        states_repeat(rerun->feed.conversation, ndfc_get(trace, TRACE_STATES_KEY));
        ndfc_replace_take(&rerun->side, NULL);
    } else if (kind_of(trace) == TRACE_CONTROL) {
        interrupt_as_recorded(rerun->feed.conversation, trace);
        ndfc_replace_take(&rerun->side, NULL);
    } else if (kind_of(trace) == TRACE_SEND) {
        play(rerun, LANE_DELIVERY, trace);
    } else if (!find_replayed(rerun, TRACE_INTAKE, last_message_id(trace)) &&
               !rerun->feed.conversation->parked_turn) {
        play(rerun, LANE_TURN, trace); /* The message is not ignored now, so it gets a turn. */
    }
}

/* A message that has no record of its own, as in a store of version 1, takes its dice and answers
 * from the trace that read it. */
static void play_intake(rerun *rerun, const ndfc_value *side)
{
    const ndfc_value *recorded = rerun->feed.intake ? rerun->feed.intake : side;
    if (recorded)
        recording_play_side(rerun->recording, recorded);
    else
        rerun->recording->current = &rerun->recording->turn;
    begin(rerun, LANE_INTAKE, recorded ? recorded : rerun->turn);
}

/* The first side trace that belongs before what the turn does next, or NULL. */
static const ndfc_value *due_side(const rerun *rerun)
{
    for (size_t i = 0; i < ndfc_count(rerun->sides); i++) {
        const ndfc_value *side = ndfc_at(rerun->sides, i);
        bool is_send = kind_of(side) == TRACE_SEND || kind_of(side) == TRACE_COMMAND;
        bool is_early = !is_send || time_ms_of(side) <= rerun->last_ms;
        if (rerun->stage == RERUN_AFTER_TURN ||
            (rerun->stage == RERUN_BEFORE_TURN && is_early &&
             needed_seq(side) <= rerun->last_seq) ||
            (rerun->stage == RERUN_TURN_HELD && is_early && is_send))
            return side;
    }
    return NULL;
}

/* Whether the message that was just copied was recalled before any plugin saw it. */
static bool skips_intake(const rerun *rerun, const ndfc_value *side)
{
    return side && kind_of(side) == TRACE_RECALL && horizon_of(side) == rerun->feed.seq &&
           !rerun->feed.intake;
}

/* In store version 1, a retry and a send took no message in, however many were waiting. */
static bool takes_messages_in(const ndfc_value *trace)
{
    return ndfc_has(trace, TRACE_INTAKE_STEPS_KEY) ||
           !(ndfc_is(trace, "cause", cause_names[CAUSE_RETRY]) || kind_of(trace) == TRACE_SEND);
}

static bool feed_for(rerun *rerun, const ndfc_value *side)
{
    if (side)
        return feed_next(&rerun->feed, needed_seq(side), takes_messages_in(side));
    return rerun->turn && feed_next(&rerun->feed, rerun->last_seq, takes_messages_in(rerun->turn));
}

/* Does one thing, and returns whether there may be more. */
static bool take_step(rerun *rerun)
{
    conversation *conversation = rerun->feed.conversation;
    if (rerun->side) {
        compare_take(rerun, &rerun->side);
        return true;
    }
    if (rerun->stage == RERUN_IN_TURN) {
        compare_take(rerun, &rerun->turn);
        rerun->stage = RERUN_AFTER_TURN;
        return true;
    }

    const ndfc_value *side = due_side(rerun);
    if (conversation->jobs[LANE_INTAKE] ||
        (conversation->new_messages && !skips_intake(rerun, side))) {
        play_intake(rerun, side);
    } else if (feed_for(rerun, side)) {
        return true;
    } else if (side) {
        play_side(rerun, side);
    } else if (rerun->stage == RERUN_BEFORE_TURN) {
        play_turn(rerun);
    } else if (rerun->stage == RERUN_TURN_HELD) {
        rerun->stage = RERUN_IN_TURN;
        rerun->recording->current = &rerun->recording->turn;
        machine_wake(conversation->runs[LANE_TURN]);
    } else {
        ndfc_replace_take(&rerun->replayed, ndfc_list());
        return read_ahead(rerun);
    }
    return true;
}

static bool is_busy(const rerun *rerun)
{
    const conversation *conversation = rerun->feed.conversation;
    return conversation->notifications || conversation->runs[LANE_INTAKE] ||
           conversation->runs[LANE_TIMER] || conversation->runs[LANE_DELIVERY] ||
           (conversation->runs[LANE_TURN] && rerun->stage != RERUN_TURN_HELD);
}

/* What the chat asks */

static void advance(chat_replayer *replayer)
{
    rerun *rerun = (struct rerun *)replayer;
    while (!is_busy(rerun)) {
        if (take_step(rerun))
            continue;
        rerun->feed.conversation->chat->replayer = NULL;
        rerun->done(rerun->context);
        return;
    }
}

static bool holds_turn(chat_replayer *replayer, event_id event, int nth)
{
    rerun *rerun = (struct rerun *)replayer;
    const ndfc_value *overlaps = ndfc_get(rerun->turn, "overlaps");
    for (size_t i = rerun->overlap; !rerun->side && i < ndfc_count(overlaps); i++) {
        const ndfc_value *overlap = ndfc_at(overlaps, i);
        if (!ndfc_is(overlap, "event", schema_events[event].short_name) ||
            ndfc_get_int(overlap, "nth") != nth)
            continue;
        rerun->overlap = i + 1;
        rerun->last_seq = ndfc_get_int(overlap, "seq");
        rerun->last_ms = ndfc_get_int(overlap, "time_ms");
        rerun->stage = RERUN_TURN_HELD;
        conversation_schedule(rerun->feed.conversation);
        return true;
    }
    return false;
}

static const ndfc_value *recorded_call(chat_replayer *replayer, const ndfc_value *call, bool needed)
{
    recording *recording = ((rerun *)replayer)->recording;
    const ndfc_value *step = recording_tool_step(recording, call);
    if (!step && needed)
        ndfc_push_take(recording->missing, ndfc_textf("the tool %s", tool_call_name(call)));
    return step;
}

static ndfc_value *recorded_attachments(chat_replayer *replayer, const ndfc_value *step)
{
    return feed_attachments(&((rerun *)replayer)->feed, ndfc_get(step, FIELD_ATTACHMENTS));
}

static ndfc_value *recorded_reading(chat_replayer *replayer, const char *key)
{
    return recording_reading(((rerun *)replayer)->recording, key);
}

static const char *recorded_summary(chat_replayer *replayer)
{
    const ndfc_value *answers = ((rerun *)replayer)->recording->turn.answers;
    for (size_t i = 0; i < ndfc_count(answers); i++)
        if (!ndfc_is(ndfc_at(answers, i), "kind", "complete"))
            return optional_text(ndfc_at(answers, i), "summary");
    return NULL;
}

/* An erasure has ended the session, and cut down the traces before it. */
static void skip_to_erasure(rerun *rerun)
{
    ndfc_value *row = store_last_erased_trace(rerun->source, rerun->feed.source_id);
    rerun->follows_erasure = rerun->has_read_turn = row != NULL;
    rerun->source_trace = ndfc_get_int(row, "id");
    if (row)
        feed_history(&rerun->feed, ndfc_get_int(ndfc_get(row, "body"), TRACE_RESET_KEY),
                     horizon_of(ndfc_get(row, "body")));
    ndfc_free(row);
}

void rerun_start(rerun *rerun, chat *chat)
{
    ndfc_value *row = store_conversation(rerun->source, rerun->stream);
    chat_type type = chat_type_named(ndfc_get_text(row, "chat_type"));
    rerun->replayer = (chat_replayer){advance,
                                      holds_turn,
                                      recorded_call,
                                      recorded_attachments,
                                      recorded_reading,
                                      .recorded_summary = recorded_summary,
                                      .source = rerun->source};
    rerun->differences = ndfc_list();
    rerun->recorded_plugins = ndfc_list();
    rerun->replayed_plugins = ndfc_list();
    rerun->sides = ndfc_list();
    rerun->stage = RERUN_AFTER_TURN;
    rerun->feed = (feed){rerun->source, ndfc_get_int(row, "id"),
                         conversation_open(chat, rerun->stream, type ? type : CHAT_TYPE_PRIVATE)};
    chat->replayer = &rerun->replayer;
    store_copy_numbers(chat->store, rerun->feed.conversation->id, rerun->source,
                       rerun->feed.source_id);
    ndfc_replace_take(&row, store_page(rerun->source, rerun->feed.source_id));
    if (row)
        store_set_page(chat->store, rerun->feed.conversation->id, row);
    ndfc_free(row);
    skip_to_erasure(rerun);
}

void rerun_close(rerun *rerun)
{
    ndfc_value *values[] = {
        rerun->differences,
        rerun->recorded_plugins,
        rerun->replayed_plugins,
        rerun->turn,
        rerun->sides,
        rerun->side,
        rerun->replayed,
        rerun->feed.intake,
    };
    for (size_t i = 0; i < NDFC_COUNT(values); i++)
        ndfc_free(values[i]);
}
