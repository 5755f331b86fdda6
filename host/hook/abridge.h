/* Smaller copies of values, for traces and observers. */
#ifndef HOST_HOOK_ABRIDGE_H
#define HOST_HOOK_ABRIDGE_H

#include <ndfc/value.h>

/* A copy with no bytes and no data URLs. */
ndfc_value *hook_without_images(const ndfc_value *value);

/* A copy with long texts and lists cut short. */
ndfc_value *hook_abridge(const ndfc_value *value);

#endif
