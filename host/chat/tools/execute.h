/* Executing a call. Before one with effects leaves the host, the turn is stored with `running` set.
 * If the host then dies, the next one knows not to make that call again. */
#ifndef HOST_CHAT_TOOLS_EXECUTE_H
#define HOST_CHAT_TOOLS_EXECUTE_H

#include "chat/tools/tools.h"

extern const step execute_steps[];

#endif
