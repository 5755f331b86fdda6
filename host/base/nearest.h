/* Finds the name to suggest in "Did you mean ...?" */
#ifndef HOST_BASE_NEAREST_H
#define HOST_BASE_NEAREST_H

#include <ndfc/value.h>

/* The text in the list `names` that `word` is most likely a typo of, or NULL if none is near.
 * Letter case is ignored, and two swapped letters count as one edit. The result belongs to
 * `names`. */
const char *nearest_name(const char *word, const ndfc_value *names);

#endif
