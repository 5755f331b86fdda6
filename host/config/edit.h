/* Showing settings and changing them. To change some, make the new text with config_edit, check it
 * with config_parse and config_for_plugin, and only then config_save it. */
#ifndef HOST_CONFIG_EDIT_H
#define HOST_CONFIG_EDIT_H

#include "config/config.h"

enum {
    CONFIG_MAX_CHANGES = 256
};

/* The answer to `settings`, for the host and the plugins with these manifests. It also holds
 * `templates`: the options of each kind of section that there may be many of, for adding one. */
ndfc_value *config_describe(const config *config, const ndfc_value *manifests);

/* Its `bundled`, from what supervisor_bundled gives. */
ndfc_value *config_describe_bundled(const config *config, const ndfc_value *bundled);

/* Whether this key of the section `name` has a value that its option allows, if it has both. */
bool config_check_key(const config *config, const ndfc_value *manifests, const char *name,
                      const char *key, ndfc_error *error);

/* One of the changes that config_edit takes. */
ndfc_value *config_change_take(const char *section, const char *key, ndfc_value *value);

/* The text of `file` as it stands now, with `changes` made: each {section, key, value}. A nil value
 * removes the key, or with no key the section. Comments and line endings are kept; a value reads
 * back as it was given, and never as another key or section. Nothing is written. */
char *config_edit(const char *file, const ndfc_value *changes, ndfc_error *error);

/* The same, with `text` standing for the file's contents. */
char *config_edit_text(const char *text, const char *file, const ndfc_value *changes,
                       ndfc_error *error);

/* Replaces the file whole or not at all. Its mode is kept, and a link to it stays a link. */
bool config_save(const char *file, const char *text, ndfc_error *error);

#endif
