/* "Did you mean ...?" */
#ifndef HOST_BASE_NEAREST_H
#define HOST_BASE_NEAREST_H

#include <ndfc/value.h>

/* The text in the list `names` that `word` is most likely a slip for, or NULL if none is near.
 * Letter case is no difference, and two letters swapped are one. The result belongs to `names`. */
const char *nearest_name(const char *word, const ndfc_value *names);

#endif
