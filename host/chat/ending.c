/* How a pass ends: with an outcome, with a wait before it tries again, or by giving up. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/secret.h"
#include "chat/steps.h"
#include "chat/trace.h"
#include "store/replies.h"

enum {
    MAX_RETRY_DELAY_MS = 300 * SECOND_MS,
    MAX_TIMERS_IN_A_ROW = 20, /* or a model could keep waking itself, at a cost, for ever */
};

void turn_decide(turn *turn, const char *outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = ndfc_vformat(format, arguments);
    va_end(arguments);
    free(turn->reason);
    turn->reason = reason;
    turn->outcome = outcome;
}

static void set_record(const turn *turn, const char *status, const char *error)
{
    char *safe = secret_redact(error);
    if (turn->record)
        store_set_record(turn->chat->store, turn->record, status, turn->retries, safe);
    free(safe);
}

/* Leaves the context fit for the next question: no call open, and the last word the model's. */
static void close_context(turn *turn)
{
    context *context = &turn->conversation->context;
    while (call_in_hand(turn))
        call_answer(turn, chat_phrase(turn->chat, "result_skipped"));
    if (!context_ends_with(context, PASSAGE_ASSISTANT))
        context_add_take(context, PASSAGE_ASSISTANT,
                         model_assistant_message(chat_phrase(turn->chat, "suspend"), NULL, NULL));
}

static void set_timers(turn *turn)
{
    session *session = &turn->conversation->session;
    int64_t now_ms = chat_now_ms(turn->chat);
    int64_t wait_ms = turn->passed ? chat_duration_ms(turn->wait_seconds, WEEK_MS) : 0;
    if (turn->stopped) {
        session->timer_ms = 0;
        session->cooldown_ms = turn->cooldown_ms ? now_ms + turn->cooldown_ms : 0;
        session->wake_probability = turn->wake_probability;
        session_end(turn->conversation);
    } else if (wait_ms && session->timers_in_a_row < MAX_TIMERS_IN_A_ROW) {
        session->timer_ms = now_ms + wait_ms;
    } else if (wait_ms) {
        trace_note(turn, "It has woken itself %d times in a row, so it now waits for a message.",
                   MAX_TIMERS_IN_A_ROW);
    }
}

void turn_finish(turn *turn, seam *seam)
{
    (void)seam;
    if (turn->question) {
        close_context(turn);
        set_record(turn, turn->failure ? "FAIL" : "PASS", turn->failure ? turn->failure : "");
    } else if (turn->stale && turn->lines) {
        turn->stopped = false;
        turn->chore = 0; /* it is done again, without that message */
        if (turn_has_cause(turn, "timer"))
            turn->conversation->session.timer_ms = turn->began_ms;
        states_drop(turn);
        turn_decide(turn, "recalled", "A message was recalled while the turn was being prepared.");
    } else {
        wait_user_flush(turn);
    }
    set_timers(turn);
    turn->phase = WAIT_USER;
    turn->over = true;
    if (turn->outcome)
        trace_write(turn);
    turn_checkpoint(turn);
}

static int64_t retry_delay_ms(const turn *turn)
{
    const ndfc_value *delays = turn->chat->config->reply.retry_delays;
    int64_t beyond = turn->retries + 1 - (int64_t)ndfc_count(delays);
    int64_t delay_ms =
        beyond > 0
            ? chat_duration_ms(ldexp(ndfc_as_float(ndfc_last(delays)), (int)beyond),
                               MAX_RETRY_DELAY_MS)
            : chat_duration_ms(ndfc_as_float(ndfc_at(delays, (size_t)turn->retries)), DAY_MS);
    int64_t asked_ms = chat_duration_ms((double)turn->retry_after_ms / SECOND_MS, DAY_MS / 24);
    return asked_ms > delay_ms ? asked_ms : delay_ms;
}

void turn_retry(turn *turn, seam *seam)
{
    (void)seam;
    conversation *conversation = turn->conversation;
    int64_t max_retries = turn->chat->config->reply.max_retries;
    if (turn->retries >= max_retries) {
        ndfc_assign(&turn->failure, turn->rejection);
        log_error("no answer in %s after %" PRId64 " %s: %s", conversation->stream, turn->retries,
                  turn->retries == 1 ? "retry" : "retries", turn->failure);
        turn_go(turn, WAIT_USER);
        return;
    }
    int64_t delay_ms = retry_delay_ms(turn);
    turn->retries++;
    turn_decide(turn, "retry", "Retry %" PRId64 " of %" PRId64 " follows in %g s, because %s",
                turn->retries, max_retries, (double)delay_ms / SECOND_MS, turn->rejection);
    log_warning("%s: %s", conversation->stream, turn->reason);
    set_record(turn, "PENDING", turn->rejection);
    trace_write(turn);

    /* The next try has a trace of its own. */
    ndfc_replace_take(&turn->steps, NULL);
    ndfc_replace_take(&turn->spoken, NULL);
    ndfc_replace_take(&turn->readings, NULL);
    ndfc_replace_take(&turn->errand, NULL);
    ndfc_assign(&turn->cause, "retry");
    ndfc_assign(&turn->rejection, NULL);
    turn->tokens = 0;
    turn->refreshed = false;
    conversation->session.retry_ms = chat_now_ms(turn->chat) + delay_ms;
    turn->over = true;
    turn_checkpoint(turn);
}

/* Its messages are put aside, so that they cannot hold up the conversation for ever. */
void turn_give_up(turn *turn, const char *problem)
{
    log_error("the turn in %s is given up: %s", turn->conversation->stream, problem);
    if (turn->sent || turn->drafted) {
        turn_decide(turn, turn->sent ? "replied" : "drafted", "It answered, and then %s", problem);
    } else {
        ndfc_assign(&turn->failure, problem);
        turn_decide(turn, "failed", "The turn was given up: %s", problem);
    }
    if (!turn->question) {
        if (!intake_drop(turn))
            turn->flush_count = INT64_MAX;
        set_record(turn, "FAIL", problem);
    }
    turn->stale = false;
    turn_finish(turn, NULL);
}

/* After a stop */

static ndfc_value *propose_cooldown(turn *turn)
{
    double minutes = (double)chat_duration_ms(turn->stop_minutes * 60, WEEK_MS) / MINUTE_MS;
    return NDFC_MAP({"minutes", ndfc_float(minutes)}, {"cooldown_seconds", ndfc_float(0)});
}

static void compute_cooldown(turn *turn, seam *seam)
{
    if (turn->chat->config->chatter.enable_cooldown)
        seam_fill_take(seam, "cooldown_seconds",
                       ndfc_float(ndfc_get_float(seam->params, "minutes") * 60));
}

static void take_cooldown(turn *turn, const seam *seam)
{
    turn->cooldown_ms = chat_duration_ms(ndfc_get_float(seam->params, "cooldown_seconds"), WEEK_MS);
    trace_note(turn, "The session ends, with a cooldown of %g s.",
               (double)turn->cooldown_ms / SECOND_MS);
}

static ndfc_value *propose_wake(turn *turn)
{
    (void)turn;
    return NDFC_MAP({"probability", ndfc_float(0)});
}

static void compute_wake(turn *turn, seam *seam)
{
    const config *config = turn->chat->config;
    if (config->chatter.enable_stop_direct_message_wake)
        seam_fill_take(seam, "probability",
                       ndfc_float(config->chatter.stop_direct_message_wake_probability));
}

static void take_wake(turn *turn, const seam *seam)
{
    turn->wake_probability = fmin(fmax(ndfc_get_float(seam->params, "probability"), 0), 1);
}

const step cooldown_steps[] = {
    {"compute the cooldown", .event = EVENT_COMPUTE_COOLDOWN, propose_cooldown, compute_cooldown,
     .resume = take_cooldown},
    {"and what may end it", .event = EVENT_COMPUTE_STOP_WAKE, propose_wake, compute_wake,
     .resume = take_wake},
    {0},
};

/* Back to WAIT_USER */

static void sum_up(turn *turn, seam *seam)
{
    (void)seam;
    if (turn->sent || turn->drafted)
        ndfc_assign(&turn->failure, NULL);
    if (turn->sent)
        turn_decide(turn, "replied", "The model answered.");
    else if (turn->drafted)
        turn_decide(turn, "drafted", "The reply waits as a draft, to be approved or rejected.");
    else if (turn->failure)
        turn_decide(turn, "failed", "It gave up after %" PRId64 " %s, because %s", turn->retries,
                    turn->retries == 1 ? "retry" : "retries", turn->failure);
    else if (turn->dropped)
        turn_decide(turn, "dropped", "%s", turn->dropped);
    else if (turn->stopped)
        turn_decide(turn, "stopped", "The model ended the conversation with stop_conversation.");
    else if (turn->passed)
        turn_decide(turn, "passed", "The model chose to wait, with pass_and_wait.");
    else
        turn_decide(turn, "silent", "The model ended its turn without sending anything.");
}

static ndfc_value *list_used_tools(turn *turn)
{
    return NDFC_MAP({"used_tools", ndfc_share(turn->used_tools)});
}

const step ending_steps[] = {
    {"sum up", .act = sum_up},
    {"announce the end", .event = EVENT_AFTER_CHATTER_STEP, list_used_tools},
    {"leave", .inner = transition_steps},
    {"finish", .act = turn_finish},
    {0},
};
