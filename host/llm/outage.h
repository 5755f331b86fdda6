/* Tells the list of troubles when a task keeps failing, and when it answers again. */
#ifndef HOST_LLM_OUTAGE_H
#define HOST_LLM_OUTAGE_H

#include "llm/call.h"

/* Takes note of how a request to the endpoint has ended. */
void outage_note(endpoint *endpoint, const fault *fault);

/* For an endpoint with new settings, of which it is not yet known whether they work. */
void outage_forget(endpoint *endpoint);

/* Ends the troubles of the tasks that the config no longer sends anywhere. */
void outage_review(client *client);

#endif
