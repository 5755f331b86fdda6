/* A rate limit: `burst` sends at once, then one every `interval_ms`. The caller gives the time. */
#ifndef PLUGINS_KIT_PACE_H
#define PLUGINS_KIT_PACE_H

#include <stdint.h>

typedef struct kit_rate {
    int64_t interval_ms; /* 0 is no limit */
    int64_t burst;       /* 0 counts as 1 */
} kit_rate;

/* Start from {0}. */
typedef struct kit_pace {
    int64_t refilled_at; /* when the whole burst is available again */
    int64_t held_until;
} kit_pace;

/* Milliseconds until a send is allowed; 0 for now. */
int64_t kit_pace_wait(const kit_pace *pace, kit_rate rate, int64_t now);
void kit_pace_spend(kit_pace *pace, kit_rate rate, int64_t now);

/* The platform said to send nothing before this time. */
void kit_pace_hold(kit_pace *pace, int64_t until);

#endif
