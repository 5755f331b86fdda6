/* Text, bytes and settings that the user hands a command. */
#ifndef HOST_CLI_INPUT_H
#define HOST_CLI_INPUT_H

#include <ndfc/text.h>

#include "config/config.h"

/* Adds a file's bytes to `bytes`, refusing more than `limit`. "-" is standard input. */
bool input_bytes(const char *path, size_t limit, ndfc_buffer *bytes, ndfc_error *error);

/* A file's text, with no byte order mark, no carriage returns and no space at its ends. */
char *input_text(const char *path, ndfc_error *error);

/* The same cleaning for bytes already read. Refuses what is not UTF-8. */
char *input_clean(const char *bytes, size_t size, ndfc_error *error);

/* Opens `text` in $VISUAL or $EDITOR and gives what was saved. */
char *input_edit(const char *text, ndfc_error *error);

/* The config in `file`, or with NULL the defaults. NULL is a failure that has been reported. */
config *input_config(const char *file);

#endif
