#include "plugins/alive/feelings.h"

#include <math.h>

static const feelings at_first = {.mood = 0.5, .energy = 0.8, .intimacy = 0.2};

static const double mood_per_message = 0.02;
static const double intimacy_per_message = 0.01;
static const double energy_per_reply = -0.03;
static const double mood_per_tone[] = {
    [TONE_PLAIN] = 0,
    [TONE_PITY] = -0.25,
    [TONE_INSULT] = -0.15,
    [TONE_PRAISE] = 0.05,
};

/* Rounded, so that ten steps of 0.01 reach a threshold of 0.1 and an operator can read them. */
static double round_level(double level)
{
    return round(fmin(1, fmax(0, level)) * 1e6) / 1e6;
}

static double stored(const ndfc_value *state, const char *key, double fallback)
{
    return ndfc_get(state, key) ? ndfc_get_float(state, key) : fallback;
}

static double recover(double level, double rest, double share_left)
{
    return round_level(rest + (level - rest) * share_left);
}

feelings feelings_at(const ndfc_value *state, const ndfc_value *sender_state, double now,
                     double recovery_minutes)
{
    double minutes = fmax(0, now - stored(state, "time", now)) / 60;
    double share_left = recovery_minutes > 0 ? exp2(-minutes / recovery_minutes) : 1;
    return (feelings){
        .mood = recover(stored(state, "mood", at_first.mood), at_first.mood, share_left),
        .energy = recover(stored(state, "energy", at_first.energy), at_first.energy, share_left),
        .intimacy = round_level(stored(sender_state, "intimacy", at_first.intimacy)),
        .time = now,
    };
}

feelings feelings_after_message(feelings before, tone tone)
{
    feelings after = before;
    after.mood = round_level(before.mood + mood_per_message + mood_per_tone[tone]);
    after.intimacy = round_level(before.intimacy + intimacy_per_message);
    return after;
}

feelings feelings_after_reply(feelings before)
{
    feelings after = before;
    after.energy = round_level(before.energy + energy_per_reply);
    return after;
}

ndfc_value *feelings_state(const feelings *feelings, const ndfc_value *state)
{
    ndfc_value *next = ndfc_map();
    ndfc_set_all(next, state);
    ndfc_set_take(next, "mood", ndfc_float(feelings->mood));
    ndfc_set_take(next, "energy", ndfc_float(feelings->energy));
    ndfc_set_take(next, "time", ndfc_float(feelings->time));
    return next;
}

ndfc_value *feelings_sender_state(const feelings *feelings, const ndfc_value *sender_state)
{
    ndfc_value *next = ndfc_map();
    ndfc_set_all(next, sender_state);
    ndfc_set_take(next, "intimacy", ndfc_float(feelings->intimacy));
    return next;
}
