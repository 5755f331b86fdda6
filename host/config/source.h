/* What a config was made from, for the files of this folder. */
#ifndef HOST_CONFIG_SOURCE_H
#define HOST_CONFIG_SOURCE_H

#include "config/config.h"
#include "config/options.h"
#include "config/table.h"

#define DEFAULT_KEY_VARIABLE "OPENAI_API_KEY"

struct config_source {
    ini_document *document;
    const char *data_dir;
    ndfc_value *kept;                   /* every value that the config's fields point into */
    const ndfc_value *stored_variables; /* the env file's */
    ndfc_value *secret_variables;
    bool uses_default_key; /* The actor has its key from DEFAULT_KEY_VARIABLE. */
    model_config *models;
    persona_config *personas;
    process_config *processes;
    const ndfc_value *chat_sections; /* their names */
    const ndfc_value *chat_rules;    /* for the host's keys; see chats.h */
};

/* Keeps `value`, which may be NULL, for as long as the config lives. */
const ndfc_value *source_keep_take(config *config, ndfc_value *value);

/* Checks a section of the host's (NULL for its defaults), fills `target` and returns the values,
 * which the config owns. */
const ndfc_value *source_read(config *config, const section_kind *kind, const ini_section *section,
                              void *target, ndfc_value *warnings, ndfc_error *error);

/* Adds the persona of this section (NULL for its defaults), and reads its prompt file. */
bool personas_add(config *config, const char *id, const ini_section *section, ndfc_value *warnings,
                  ndfc_error *error);

/* Reads every [model.TASK], and makes sure that the actor's task is among them. */
bool models_read(config *config, ndfc_value *warnings, ndfc_error *error);

/* Warns of a plugin's `task` that is not there, and of its `money` while a model has no price.
 * `init` is what the plugin is to be given. */
void meanings_check(const config *config, const ndfc_value *manifest, const ndfc_value *init,
                    ndfc_value *warnings);

/* Checks the owners and the time zone. */
bool bot_check(config *config, ndfc_error *error);
ndfc_value *bot_describe(const config *config); /* `bot`, as `init` has it */

/* Reads the host's keys of every [chat.PATTERN], once the personas and the models are known. */
bool chats_read(config *config, ndfc_value *warnings, ndfc_error *error);

/* The plugin's options that a chat may set, or else those that it may not, each as PLUGIN.KEY. */
ndfc_value *chat_options_of(const ndfc_value *manifest, bool by_chat);

/* Warns of each PLUGIN.KEY of a [chat.PATTERN] that is for none of these plugins. */
void chat_check_plugin_names(const ini_section *section, const ndfc_value *manifests,
                             ndfc_value *warnings);

/* Reads 23:00-07:00 as minutes since midnight. */
bool quiet_span_read(const char *text, int *from, int *until);

/* The keys of prompts/LANGUAGE/NAME.ini, as shipped and then as it stands beside the config file.
 * Either file may be missing. */
ndfc_value *phrases_read(const config *config, const char *language, const char *name,
                         ndfc_value *warnings, ndfc_error *error);

/* describe.c. The options that the host or one of these plugins declares for a section, or NULL. */
ndfc_value *describe_declared_options(const char *section, const ndfc_value *manifests);

/* One option as `settings` shows it, and the stamp of a whole section. Of the config, these read
 * only its document and its variables. */
ndfc_value *describe_key(const config *config, const ndfc_value *manifests, const char *name,
                         const char *key);
ndfc_value *describe_section_stamp(const config *config, const char *name);

/* The plugin's options or, where it declares none, one of text for each key of `section`. */
ndfc_value *plugin_section_options(const ndfc_value *declared, const ini_section *section);

#endif
