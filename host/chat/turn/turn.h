/* The turn lane's runs. A turn is one way through the state machine, from WAIT_USER back to
 * WAIT_USER. Each phase is a table of steps, and phases.h lists the tables. */
#ifndef HOST_CHAT_TURN_TURN_H
#define HOST_CHAT_TURN_TURN_H

#include "chat/conversation/shared.h"

/* Takes up the parked turn, or begins a new one. */
void turn_begin(conversation *conversation, const ndfc_value *recorded);

/* The name of a packed turn's phase. With no turn it is WAIT_USER. */
const char *turn_phase_name(const ndfc_value *packed);

#endif
