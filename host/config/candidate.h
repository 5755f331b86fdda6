/* What the config would be with some changes made. Nothing is written until candidate_save.
 *
 * The changes are those of config_edit. For a *_env key, `secret` may stand in place of `value`: it
 * goes into the env file, under a name that is chosen here, and the key is set to that name. An
 * empty `secret` leaves the key with no variable. A `value` must name a variable that is set. */
#ifndef HOST_CONFIG_CANDIDATE_H
#define HOST_CONFIG_CANDIDATE_H

#include "config/config.h"

typedef struct config_candidate {
    config *config;            /* To keep it, set this to NULL after candidate_save. */
    const ndfc_value *refused; /* the change to a *_env key that candidate_make refused, or NULL */
    char *file;
    char *text;
    char *old_text;
    char *env_text; /* with the new secrets and the old; NULL if the env file cannot be read */
    char *old_env_text;
    ndfc_value *given_up; /* the variables that the changes leave unnamed */
} config_candidate;

/* Starts from the two files as they stand now. Call candidate_clear whether it fails or not. */
bool candidate_make(config_candidate *candidate, const char *file, const char *data_dir,
                    const ndfc_value *changes, ndfc_value *warnings, ndfc_error *error);

/* Writes both files, or neither. A secret that was replaced or removed leaves the env file. */
bool candidate_save(const config_candidate *candidate, ndfc_error *error);

/* Puts back the config that candidate_save replaced, unless it has been edited since. */
bool candidate_undo(const config_candidate *candidate, ndfc_error *error);

/* Keeps the variables that are given up from the plugins that start from now on. */
void candidate_retire_variables(config_candidate *candidate);

/* Whether either file has changed since candidate_make read it. */
bool candidate_is_outdated(const config_candidate *candidate);

void candidate_clear(config_candidate *candidate);

#endif
