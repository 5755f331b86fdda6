#include "llm/outage.h"

#include <stdlib.h>

enum {
    FAILURES_FOR_OUTAGE = 2 /* in a row, so that one lost request is none */
};

static const char *state_of(const endpoint *endpoint, const fault *fault)
{
    if (fault->blames_key)
        return "unauthorized";
    if (fault->kind == FAULT_QUOTA)
        return "quota";
    return endpoint->failures_in_a_row >= FAILURES_FOR_OUTAGE ? "down" : NULL;
}

void outage_note(endpoint *endpoint, const fault *fault)
{
    troubles *troubles = endpoint->client->troubles;
    /* An endpoint that can say what is wrong with a prompt is in working order. */
    bool works = fault->kind == FAULT_NONE || fault->kind == FAULT_OVERFLOW ||
                 fault->refusal > MODEL_REFUSAL_UNCLEAR;
    endpoint->failures_in_a_row = works ? 0 : endpoint->failures_in_a_row + 1;
    const char *state = works ? NULL : state_of(endpoint, fault);
    const ndfc_value *standing = troubles_find(troubles, TROUBLE_MODEL, endpoint->task);
    /* The first reason is kept, since each may differ by a request's id and would be announced. */
    if (works ? !standing : !state || ndfc_is(standing, "state", state))
        return;
    char *detail = fault_summary(fault);
    troubles_set(troubles, &(trouble){TROUBLE_MODEL, endpoint->task, state, detail});
    free(detail);
}

static bool is_of_endpoint(void *context, const ndfc_value *trouble)
{
    const endpoint *endpoint = context;
    return ndfc_is(trouble, "kind", TROUBLE_MODEL) && ndfc_is(trouble, "subject", endpoint->task);
}

void outage_forget(endpoint *endpoint)
{
    endpoint_forget_failures(endpoint);
    troubles_drop_if(endpoint->client->troubles, is_of_endpoint, endpoint);
}

static bool is_unused(void *context, const ndfc_value *trouble)
{
    const endpoint *endpoint = client_endpoint(context, ndfc_get_text(trouble, "subject"));
    return ndfc_is(trouble, "kind", TROUBLE_MODEL) &&
           (!endpoint || endpoint->rehearsal || !ndfc_is(trouble, "subject", endpoint->task));
}

void outage_review(client *client)
{
    troubles_drop_if(client->troubles, is_unused, client);
}
