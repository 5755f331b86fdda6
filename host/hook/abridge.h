/* Smaller copies of values, for traces and observers. */
#ifndef HOST_HOOK_ABRIDGE_H
#define HOST_HOOK_ABRIDGE_H

#include <ndfc/value.h>

/* A copy with no bytes and no data URLs. */
ndfc_value *hook_without_images(const ndfc_value *value);

/* A copy with long texts and lists cut short. */
ndfc_value *hook_abridge(const ndfc_value *value);

/* [{part, removed, added}] for each text that differs between two maps. `removed` and `added` are
 * the lines between those that both texts begin and end with, cut short like any other text. */
ndfc_value *hook_differences(const ndfc_value *before, const ndfc_value *after);

#endif
