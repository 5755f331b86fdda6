/* A SPEC is a bundled plugin's name, a path, or a command, which is run without a shell. */
#ifndef HOST_PLUGIN_SPEC_H
#define HOST_PLUGIN_SPEC_H

#include <ndfc/value.h>

/* Splits at spaces. Quotes and backslashes work as in a shell; nothing is expanded. */
ndfc_value *spec_split(const char *spec, ndfc_error *error);

/* The words to run in `directory` (NULL for ours). The first is a bundled plugin, else a program
 * on the PATH, else a file there; NULL if it is none of these. */
ndfc_value *spec_command(const char *spec, const char *directory, ndfc_error *error);

/* The absolute paths of the files that it names: its program, unless from the PATH, and scripts. */
ndfc_value *spec_files(const char *spec, const char *directory);

/* What to call the plugin until it says: "shout" for "python3 src/shout.py". free() it. */
char *spec_guess_name(const char *spec);

#endif
