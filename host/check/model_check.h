/* Finds out with a few real calls what works at one task's endpoint, and which setting to change.
 * model_endpoint.c finds a way to get an answer at all, and model_abilities.c tries the rest. */
#ifndef HOST_CHECK_MODEL_CHECK_H
#define HOST_CHECK_MODEL_CHECK_H

#include "check/model_probe.h"

typedef enum finding_result {
    FINDING_OK,
    FINDING_NOTE, /* it does not work or was not tried, and this config can do without it */
    FINDING_FAILED,
} finding_result;

/* Is given each finding as it is made: {check, result, text, advice}, with secrets blanked. */
typedef void finding_made(const ndfc_value *finding);

/* {task, works, findings, calls, tokens, cost}. `made` may be NULL. */
ndfc_value *model_check_run(const config *config, const model_config *task, finding_made *made);

/* The rest is for the files of the check. */

#define MODEL_CHECK_KEY_ADVICE                                                                   \
    "Enter a key for this endpoint in the console, or put one in the variable that api_key_env " \
    "names."

typedef struct model_check {
    const config *config;
    const model_config *task; /* as configured */
    model_probe *probe;
    ndfc_value *findings;
    finding_made *made;
    ndfc_value *urls; /* the base URLs that the probe may be aimed at */
} model_check;

/* `advice` says what to change, and may be NULL. */
void model_check_find(model_check *check, const char *name, finding_result result,
                      const char *advice, const char *format, ...) NDFC_PRINTF(5, 6);

/* For a fault of the connection or the account; NULL for any other. */
const char *model_check_usual_advice(const fault *fault);

/* A chat-completions message. */
ndfc_value *model_check_message_take(const char *role, ndfc_value *content);

/* Whether it has left the probe aimed at something that answers. */
bool model_check_endpoint(model_check *check);

/* The only check of [model.speech] and of its fallbacks. */
void model_check_hearing(model_check *check);

/* The same for [model.embedding]. */
void model_check_embedding(model_check *check);

void model_check_tools(model_check *check);
void model_check_pictures(model_check *check);
void model_check_caching(model_check *check);

#endif
