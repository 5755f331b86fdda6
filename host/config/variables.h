/* The variables that a config names, chiefly in its *_env keys. Each has its value from the
 * environment or else from the env file. People paste the secret itself in place of a name, so only
 * what looks like a name is ever shown. */
#ifndef HOST_CONFIG_VARIABLES_H
#define HOST_CONFIG_VARIABLES_H

#include "config/config.h"
#include "config/document.h"

/* Keeps the env file's variables, lists those that hold secrets, and gives their values to
 * secret_add. With no `env_text`, the file is read. */
void variables_read(config *config, const char *env_text, ndfc_value *warnings);

const char *variable_value(const config *config, const char *name); /* NULL if it is not set */

/* Whether this may be a secret in the place of a name: it is not set, nor written as names are. */
bool variable_may_be_pasted(const config *config, const char *name);

/* The value of the variable `name`, which `key` of `section` names, or "" if it is not set. The
 * value is given to secret_add. */
ndfc_value *variable_secret(const config *config, const ini_section *section, const char *key,
                            const char *name, ndfc_value *warnings, ndfc_error *error);

/* For an option as `settings` shows it, with its `name` and `value`. If it is a *_env key, this
 * adds `has_value`, for its variable. A `value` that may be a pasted secret is blanked. */
void variable_describe(const config *config, ndfc_value *option);

/* Whether this is a *_env key, in any of its spellings. */
bool variable_is_named_by(const char *key);

/* The variable that this key names, or its default where the host knows one, or "". free() it. */
char *variable_of_key(const ini_document *document, const char *section, const char *key);

/* A list of the variables that the keys name, with one item for each key. */
ndfc_value *variables_named(const ini_document *document);

/* Keeps a variable that the config no longer names from plugins, for as long as the host runs. */
void variable_retire(config *config, const char *name);

#endif
