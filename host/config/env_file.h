/* The file `env` beside a config: lines of NAME=value, which supply the variables that the config
 * names and the environment lacks. Nothing in it is exported, to this process or to any other.
 *
 * The systemd unit reads the same file, so quotes and backslashes mean what they mean to systemd.
 * As in a shell, a line may also start with `export` and end in a comment. */
#ifndef HOST_CONFIG_ENV_FILE_H
#define HOST_CONFIG_ENV_FILE_H

#include <ndfc/value.h>

char *env_file_path(const char *config_file);

/* Its text, which is "" where there is no such file. Warns if other users may read it. */
char *env_file_read(const char *path, ndfc_value *warnings, ndfc_error *error);

/* A map of the variables. A line that sets none is passed over with a warning, which never quotes
 * it. */
ndfc_value *env_file_parse(const char *text, const char *path, ndfc_value *warnings);

/* `text` with `name` set to `value`, or without it if that is NULL. Other lines are kept. */
char *env_file_edit(const char *text, const char *name, const char *value);

/* Replaces the file whole or not at all, with mode 0600. A link to it stays a link. */
bool env_file_save(const char *path, const char *text, ndfc_error *error);

#endif
