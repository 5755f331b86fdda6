/* Where a run's calls stand in a model's queue, and how a message for the bot overtakes a gate that
 * is still busy with other messages. */
#ifndef HOST_CHAT_TURN_PRIORITY_H
#define HOST_CHAT_TURN_PRIORITY_H

#include "chat/conversation/run.h"

/* The priority of the model calls that this run makes, or that a plugin makes for it. `run` may be
 * NULL. */
model_priority priority_of(run *run);

/* Tells the turn under way of a message that has arrived since it began. */
void priority_note_arrival(run *turn, const ndfc_value *message);

/* Whether its gate should do without a model, since a message for the bot waits behind it. */
bool priority_is_overtaken(run *run);

/* Voids the verdict that the gate is about to give, since one of its model calls was overtaken. */
void priority_void_gate(run *run);

#endif
