/* The rest after a stop: how long it is, and what may end it early. */
#include <math.h>

#include "base/dice.h"
#include "chat/turn/phases.h"

/* A stop that the gate forces is the operator's rule, so only the model's is held to the limit. */
static int64_t allowed_ms(run *run)
{
    double minutes = run->tools->pause.stop_minutes;
    double most = run->chat->config->chatter.max_stop_minutes;
    if (run->turn->phase != WAIT_USER && minutes > most) {
        trace_note(&run->trace, "A stop of %g minutes was cut to max_stop_minutes, which is %g.",
                   minutes, most);
        minutes = most;
    }
    return chat_duration_ms(minutes * 60, WEEK_MS);
}

static ndfc_value *propose_cooldown(run *run)
{
    return NDFC_MAP({FIELD_MINUTES, ndfc_float((double)allowed_ms(run) / MINUTE_MS)},
                    {FIELD_COOLDOWN_SECONDS, ndfc_float(0)});
}

static void compute_cooldown(run *run, seam *seam)
{
    if (run->chat->config->chatter.enable_cooldown)
        seam_fill_take(seam, FIELD_COOLDOWN_SECONDS,
                       ndfc_float(ndfc_get_float(seam->params, FIELD_MINUTES) * 60));
}

static void take_cooldown(run *run, const seam *seam)
{
    cooldown *cooldown = &run->turn->cooldown;
    cooldown->length_ms =
        chat_duration_ms(ndfc_get_float(seam->params, FIELD_COOLDOWN_SECONDS), WEEK_MS);
    trace_note(&run->trace, "The session ends, with a cooldown of %g s.",
               (double)cooldown->length_ms / SECOND_MS);
}

static ndfc_value *propose_wake(run *run)
{
    (void)run;
    return NDFC_MAP({FIELD_PROBABILITY, ndfc_float(0)});
}

static void compute_wake(run *run, seam *seam)
{
    const config *config = run->chat->config;
    if (config->chatter.enable_stop_direct_message_wake)
        seam_fill_take(seam, FIELD_PROBABILITY,
                       ndfc_float(config->chatter.stop_direct_message_wake_probability));
}

static void take_wake(run *run, const seam *seam)
{
    run->turn->cooldown.wake_probability =
        fmin(fmax(ndfc_get_float(seam->params, FIELD_PROBABILITY), 0), 1);
}

const step cooldown_steps[] = {
    {"compute the cooldown", .event = EVENT_COMPUTE_COOLDOWN, propose_cooldown, compute_cooldown,
     .resume = take_cooldown},
    {"and what may end it", .event = EVENT_COMPUTE_STOP_WAKE, propose_wake, compute_wake,
     .resume = take_wake},
    {0},
};

static bool wakes_by_chance(run *run, const ndfc_value *message)
{
    double chance = run->conversation->session.wake_probability;
    bool is_direct = run->conversation->type == CHAT_TYPE_PRIVATE ||
                     message_mentions_bot(message) || message_reply_to_bot(message);
    if (!is_direct || chance <= 0)
        return false;
    double roll = dice_roll(dice_mix_text(run->scope.seed, message_id(message)));
    trace_note(&run->trace, "A direct message %s the cooldown: the die was %.2f against %.2f.",
               roll < chance ? "ended" : "did not end", roll, chance);
    return roll < chance;
}

void cooldown_try_waking(run *run, const ndfc_value *message)
{
    session *session = &run->conversation->session;
    if (session->cooldown_ms <= run->trace.began_ms)
        return;
    bool is_sure =
        run->chat->config->chatter.always_wake_when_addressed && question_is_for_bot(run, message);
    if (is_sure)
        trace_note(&run->trace, "A message to the bot ended the cooldown.");
    if (is_sure || wakes_by_chance(run, message))
        session->cooldown_ms = 0;
}
