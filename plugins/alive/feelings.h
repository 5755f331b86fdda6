/* The bot's state as a pure function of what has happened. Mood and energy belong to a
 * conversation, and intimacy to one person in it. Each stays within 0 to 1. */
#ifndef PLUGINS_ALIVE_FEELINGS_H
#define PLUGINS_ALIVE_FEELINGS_H

#include "plugins/alive/tone.h"

typedef struct feelings {
    double mood;
    double energy;
    double intimacy;
    double time; /* when these values held */
} feelings;

/* What the stored states, either of which may be NULL, have become by `now`. Every
 * `recovery_minutes`, mood and energy go half the way back to where they started; with 0 they
 * stay. */
feelings feelings_at(const ndfc_value *state, const ndfc_value *sender_state, double now,
                     double recovery_minutes);

feelings feelings_after_message(feelings before, tone tone);
feelings feelings_after_reply(feelings before);

/* Each gives the state to store, with its other keys kept. */
ndfc_value *feelings_state(const feelings *feelings, const ndfc_value *state);
ndfc_value *feelings_sender_state(const feelings *feelings, const ndfc_value *sender_state);

#endif
