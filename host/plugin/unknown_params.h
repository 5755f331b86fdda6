/* Warns of params that a method does not know, such as a misspelt one. The request is not affected.
 *
 * Each name is logged once for a method, and only so many are remembered. */
#ifndef HOST_PLUGIN_UNKNOWN_PARAMS_H
#define HOST_PLUGIN_UNKNOWN_PARAMS_H

#include "proto/schema.h"

/* `logged` is a list, empty at first, in which this remembers what it has logged. */
void unknown_params_log(ndfc_value *logged, const schema_shape *method, const ndfc_value *params);

#endif
