/* What the host keeps of a search for a conversation.
 *
 * The run that waits for the plugin records the answer in its trace, since a replay has neither the
 * vectors, the documents nor the other conversations. And the store notes which of those others
 * were read, for erasure. */
#ifndef HOST_CHAT_METHODS_SEARCH_RECORD_H
#define HOST_CHAT_METHODS_SEARCH_RECORD_H

#include "chat/methods/request.h"

/* Arranges for the request's answer to be recorded when it comes. In a replay it answers the
 * request from the recording if it can, and then returns false. */
bool search_record_begin(request *request, const ndfc_value *params);

#endif
