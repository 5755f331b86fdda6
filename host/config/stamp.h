/* A stamp stands for a setting's value, so that a change can say which value it means to replace.
 * It is a digest under a key that no client has, so it gives away nothing of a secret. */
#ifndef HOST_CONFIG_STAMP_H
#define HOST_CONFIG_STAMP_H

#include <ndfc/value.h>

/* Takes the key from this file, or makes one and tries to leave it there, so that stamps outlast a
 * restart. Only the first call counts. */
void stamp_use_key_file(const char *path);

ndfc_value *stamp_of_take(ndfc_value *value); /* a text, which is the same for equal values */

#endif
