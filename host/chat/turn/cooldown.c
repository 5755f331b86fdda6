/* The rest after a stop: how long it is, and what may end it early. */
#include <math.h>

#include "base/dice.h"
#include "chat/turn/phases.h"

static ndfc_value *propose_cooldown(run *run)
{
    int64_t asked_ms = chat_duration_ms(run->tools->pause.stop_minutes * 60, WEEK_MS);
    return NDFC_MAP({FIELD_MINUTES, ndfc_float((double)asked_ms / MINUTE_MS)},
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

void cooldown_try_waking(run *run, const ndfc_value *message)
{
    session *session = &run->conversation->session;
    bool direct = run->conversation->type == CHAT_TYPE_PRIVATE || message_mentions_bot(message) ||
                  message_reply_to_bot(message);
    if (!direct || session->cooldown_ms <= run->trace.began_ms || session->wake_probability <= 0)
        return;
    double roll = dice_roll(dice_mix_text(run->scope.seed, message_id(message)));
    bool woken = roll < session->wake_probability;
    trace_note(&run->trace, "A direct message %s the cooldown: the die was %.2f against %.2f.",
               woken ? "ended" : "did not end", roll, session->wake_probability);
    if (woken)
        session->cooldown_ms = 0;
}
