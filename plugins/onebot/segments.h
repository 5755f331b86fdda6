/* A OneBot message as a list of segments, each {"type", "data"}, whichever way it was written. */
#ifndef PLUGINS_ONEBOT_SEGMENTS_H
#define PLUGINS_ONEBOT_SEGMENTS_H

#include <ndfc/value.h>

/* Takes an array, a lone segment or a CQ string. Anything else is an empty list. */
ndfc_value *segments_of(const ndfc_value *message);

/* What is not a well-formed code stays text. */
ndfc_value *segments_from_cq(const char *text);

#endif
