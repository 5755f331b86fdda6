#include "chat/inbox/intake.h"

#include <stdlib.h>

#include "base/dice.h"
#include "base/log.h"
#include "chat/command/admit.h"
#include "chat/conversation/mute.h"
#include "chat/conversation/people.h"
#include "chat/conversation/run.h"
#include "chat/conversation/schedule.h"
#include "chat/conversation/silence.h"
#include "chat/inbox/images.h"
#include "chat/inbox/intake_jobs.h"
#include "chat/inbox/quotes.h"
#include "chat/inbox/revisions.h"
#include "proto/secret.h"
#include "store/conversations.h"
#include "store/messages.h"
#include "store/records.h"

typedef struct intake {
    run run;
    message_row row;
    ndfc_value *changed; /* the message as plugins left it, if that differs */
    bool is_muted;       /* The bot was muted when this run began. */
    bool is_command;
} intake;

/* A message that was posted */

static ndfc_value *present_message(run *run)
{
    return NDFC_MAP({FIELD_MESSAGE, ndfc_share(run->intake->row.message)},
                    {FIELD_IGNORE, ndfc_bool(false)}, {FIELD_REASON, ndfc_text("")});
}

static void take_changes(run *run, const seam *seam)
{
    intake *intake = run->intake;
    const ndfc_value *given = ndfc_get(seam->params, FIELD_MESSAGE);
    if (!ndfc_equal(given, intake->row.message)) {
        intake->changed = ndfc_copy(given);
        images_stash(run->chat, intake->changed);
    }
    if (!ndfc_get_bool(seam->params, FIELD_IGNORE))
        return;
    const char *reason = ndfc_get_text(seam->params, FIELD_REASON);
    ndfc_assign(&run->trace.decided_by, seam->decided_by);
    trace_decide(&run->trace, OUTCOME_IGNORED, "%s ignored the message%s%s", seam->decided_by,
                 *reason ? ": " : ".", reason);
}

/* What a replay needs in order to take the message in again, in the form of a trace: the dice, the
 * counters' readings and the answers to `complete`, a mute, and whether it was a command. It is
 * NULL where there is none of these. */
static ndfc_value *recording_of(const intake *intake)
{
    const trace *trace = &intake->run.trace;
    if (!ndfc_count(trace->steps) && !intake->is_muted && !intake->is_command)
        return NULL;
    ndfc_value *answers = ndfc_list();
    for (size_t i = 0; i < ndfc_count(trace->steps); i++) {
        if (!ndfc_is(ndfc_at(trace->steps, i), "kind", "complete"))
            continue;
        ndfc_value *answer = ndfc_copy(ndfc_at(trace->steps, i));
        ndfc_unset(answer, "prompt");
        ndfc_push_take(answers, secret_redact_value(answer));
        ndfc_free(answer);
    }
    ndfc_value *recording = NDFC_MAP({"seed", ndfc_int(trace->seed)});
    if (intake->is_muted)
        ndfc_set_take(recording, "muted", ndfc_bool(true));
    if (intake->is_command)
        ndfc_set_take(recording, "is_command", ndfc_bool(true));
    if (trace->readings)
        ndfc_set(recording, "readings", trace->readings);
    if (ndfc_count(answers))
        ndfc_set(recording, "steps", answers);
    ndfc_free(answers);
    return recording;
}

/* A message that starts no turn has a trace of its own, which need not wait for one. */
static void explain_silence(run *run)
{
    const intake *intake = run->intake;
    conversation *conversation = run->conversation;
    const ndfc_value *message = intake->changed ? intake->changed : intake->row.message;
    ndfc_value *messages = NDFC_LIST(ndfc_share(message));
    trace_write_take(&run->trace, messages, "", NDFC_MAP({"intake", ndfc_bool(true)}));
    store_touch_conversation(run->chat->store, conversation->id);
    arrivals_add_note_take(&conversation->arrivals,
                           ndfc_format("About #%s: %s", message_id(message), run->trace.reason));
    ndfc_free(messages);
}

/* A replay runs no command, and knows one by the recording. */
static job look_for_command(intake *intake)
{
    const run *run = &intake->run;
    const ndfc_value *message = intake->changed ? intake->changed : intake->row.message;
    job command = run->trace.outcome || run->chat->replayer
                      ? (job){0}
                      : command_find(run->conversation, message, intake->row.seq);
    intake->is_command = !run->trace.outcome && (intake->is_command || command.command);
    return command;
}

static void check_mutes(intake *intake)
{
    run *run = &intake->run;
    if (mute_holds(run->conversation)) {
        char *mute = mute_describe(run->conversation);
        intake->is_muted = true;
        trace_decide(&run->trace, OUTCOME_MUTED, "%s, so the message is history.", mute);
        free(mute);
    } else if (intake->is_muted) {
        trace_decide(&run->trace, OUTCOME_MUTED,
                     "The platform has muted the bot there, so the message is history.");
    }
}

static message_state state_after(const intake *intake)
{
    if (intake->is_command || intake->run.trace.outcome == OUTCOME_DISABLED)
        return MESSAGE_ASIDE;
    return intake->run.trace.outcome ? MESSAGE_HISTORY : MESSAGE_UNREAD;
}

static void pass_to_turn(const intake *intake)
{
    conversation *conversation = intake->run.conversation;
    run *turn = conversation->runs[LANE_TURN];
    arrivals_add(&conversation->arrivals, intake->row.seq, &intake->run.trace);
    if (turn)
        turn->chat->callbacks->note_arrival(turn, intake->changed ? intake->changed
                                                                  : intake->row.message);
}

static void store_message_and_state(run *run, seam *seam)
{
    (void)seam;
    intake *intake = run->intake;
    conversation *conversation = run->conversation;
    if (intake->changed)
        revisions_catch_up(run->chat, intake->row.seq, &intake->changed);
    job command = look_for_command(intake);
    if (!run->trace.outcome && !intake->is_command && !silence_if_off(run))
        check_mutes(intake);
    ndfc_value *recording = recording_of(intake);
    bool taken = store_take_in(run->chat->store, intake->row.seq, state_after(intake),
                               intake->changed, recording);
    ndfc_free(recording);
    run->over = true;
    if (!taken) { /* It has been recalled meanwhile. */
        job_clear(&command);
        return;
    }
    if (intake->changed)
        people_note(conversation, intake->changed);
    conversation->new_messages--;
    states_save(&run->states);
    if (command.command)
        command_admit_take(conversation, &command, &run->trace);
    if (run->trace.outcome)
        explain_silence(run);
    else if (!intake->is_command)
        pass_to_turn(intake);
}

static const step message_steps[] = {
    {"show it to plugins", .event = EVENT_ON_MESSAGE_RECEIVED, present_message,
     .resume = take_changes},
    {"store it", .act = store_message_and_state},
    {0},
};

/* The lane */

/* The message is put aside as history, so that it cannot hold up those behind it for ever. */
static void give_up(run *run, const char *problem)
{
    log_error("a message in %s is given up: %s", run->conversation->stream, problem);
    trace_decide(&run->trace, OUTCOME_FAILED, "The message was given up: %s", problem);
    store_set_record(run->chat->store, run->intake->row.seq, RECORD_STATUS_FAIL, 0, problem);
    store_message_and_state(run, NULL);
}

static void clear(run *run)
{
    message_row_clear(&run->intake->row);
    ndfc_free(run->intake->changed);
}

static void begin_message(run *run, uint64_t seed, const ndfc_value *recorded)
{
    message_row *row = &run->intake->row;
    if (!run->chat->replayer) { /* A replay has the quote from the recording. */
        quotes_follow_rewrite(run->conversation, row);
        quotes_follow_reset(run->conversation, row);
    }
    seed = recorded ? (uint64_t)ndfc_get_int(recorded, "seed")
                    : dice_mix_text(seed, message_id(row->message));
    trace_open(&run->trace, seed, NULL);
    run->intake->is_muted =
        recorded ? ndfc_get_bool(recorded, "muted") : conversation_is_muted(run->conversation);
    run->intake->is_command = ndfc_get_bool(recorded, "is_command");
    run->trace.horizon = row->seq;
    run_open(run, (work_id){WORK_MESSAGE, row->seq});
    run->states.seq = row->seq;
    run_set_sender(run, row->message, row->time_ms);
    machine_start(run, message_steps);
}

void intake_begin(conversation *conversation, const ndfc_value *recorded)
{
    static const run_kind kind = {LANE_INTAKE, clear, give_up};
    if (intake_jobs_begin(conversation))
        return;
    intake *intake = run_new(sizeof *intake, &kind, conversation);
    run *run = &intake->run;
    run->intake = intake;
    uint64_t seed = dice_mix_text(run->chat->seed, conversation->stream);
    intake->row = store_next_new(run->chat->store, conversation->id);
    if (intake->row.seq) {
        begin_message(run, seed, recorded);
        return;
    }
    conversation->new_messages = 0; /* The count was wrong, or the store has failed. */
    conversation_schedule(conversation);
    run_free(run);
}
