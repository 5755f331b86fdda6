/* A private folder under $TMPDIR for the length of one command. */
#ifndef HOST_BASE_SCRATCH_H
#define HOST_BASE_SCRATCH_H

#include <ndfc/memory.h>

char *scratch_new(ndfc_error *error); /* its path */
void scratch_free(char *folder);      /* removes it, with all that is in it */

#endif
