/* What it takes to start another program. */
#ifndef PROTO_PROGRAM_H
#define PROTO_PROGRAM_H

#include <ndfc/value.h>

/* Whether this process's PATH has it. A relative folder there starts at the descriptor `directory`,
 * which may be AT_FDCWD. */
bool program_is_on_path(int directory, const char *name);

/* This process's environment as a list of NAME=VALUE, with the map `changes` applied: nil removes a
 * variable. Names that start with `withheld`, which may be NULL, are not inherited. */
ndfc_value *program_environment(const ndfc_value *changes, const char *withheld);

/* The list's texts or bytes, ending in NULL. free() the array alone. */
char **program_vector(const ndfc_value *list);

#endif
