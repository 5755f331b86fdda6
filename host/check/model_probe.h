/* Asks one endpoint through the host's own client, and waits for each answer. There is no host and
 * no fallback. */
#ifndef HOST_CHECK_MODEL_PROBE_H
#define HOST_CHECK_MODEL_PROBE_H

#include "config/config.h"
#include "llm/fault.h"

typedef struct model_probe model_probe;

typedef struct probe_answer {
    model_outcome outcome;
    fault fault;
    char *text;
    ndfc_value *calls;
    ndfc_value *message; /* stands for this answer in a later request */
    ndfc_value *usage;
    ndfc_value *vectors;
    double seconds;
} probe_answer;

model_probe *probe_new(const config *config);
void probe_free(model_probe *probe);

/* Later requests go to the endpoint with these settings. It borrows their texts. */
void probe_aim(model_probe *probe, const model_config *settings);

/* The answer lasts until the next request. `tools` may be NULL. */
const probe_answer *probe_ask(model_probe *probe, const ndfc_value *messages,
                              const ndfc_value *tools);

/* The same for `audio` and for `texts`, as model_request has them. */
const probe_answer *probe_transcribe(model_probe *probe, const ndfc_value *audio);
const probe_answer *probe_embed(model_probe *probe, const ndfc_value *texts);

/* The endpoint's item of model_client_status. */
ndfc_value *probe_status(const model_probe *probe);

/* The items of the bills of all requests so far; see chat/conversation/bill.h. */
const ndfc_value *probe_bill(const model_probe *probe);

#endif
