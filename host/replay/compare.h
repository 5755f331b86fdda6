/* How a replayed turn differs from the recorded one.
 *
 * A difference is {trace_id, time, message, kind, recorded, replayed}: two texts, and a kind that
 * is `decision`, `prompt`, `reply`, or `unanswered` where the recording ran out. */
#ifndef HOST_REPLAY_COMPARE_H
#define HOST_REPLAY_COMPARE_H

#include <ndfc/value.h>

/* Both traces hold their prompts. `replayed` is NULL if there was no turn. `missing` lists what it
 * asked of the recording in vain. */
void compare_turns(const ndfc_value *recorded, const ndfc_value *replayed,
                   const ndfc_value *missing, ndfc_value *differences);

#endif
