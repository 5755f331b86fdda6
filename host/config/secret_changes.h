/* What changes to *_env keys do to the env file, for candidate.c. */
#ifndef HOST_CONFIG_SECRET_CHANGES_H
#define HOST_CONFIG_SECRET_CHANGES_H

#include "config/candidate.h"
#include "config/document.h"

/* Gives the changes with the name of a variable in place of each secret, which is added to the
 * candidate's `env_text`. `document` is the config before them. */
ndfc_value *secret_changes_store(config_candidate *candidate, const ini_document *document,
                                 const ndfc_value *changes, ndfc_error *error);

/* Once the candidate has its config, this keeps in `given_up` only the variables which that config
 * no longer names. */
void secret_changes_settle(config_candidate *candidate);

#endif
