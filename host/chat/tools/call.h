/* One call of the model's, from the check for duplicates to the result that it reads. Every call
 * gets a result, whatever becomes of it: providers refuse a request that leaves one open. */
#ifndef HOST_CHAT_TOOLS_CALL_H
#define HOST_CHAT_TOOLS_CALL_H

#include "chat/tools/tools.h"

extern const step call_steps[];

#endif
