/* The few impressions kept of one person: a list of {kind, text}, oldest first. */
#ifndef PLUGINS_ALIVE_MEMORY_H
#define PLUGINS_ALIVE_MEMORY_H

#include <ndfc/value.h>

enum {
    MEMORY_SIZE = 8
};

/* What is kept once `found` (from impressions_find) has been heard. A new name, workplace or school
 * replaces the old one, and a new word on a thing replaces what was said of it before. */
ndfc_value *memory_add(const ndfc_value *kept, const ndfc_value *found);

/* The latest `count`. A person's name is the last to go. */
ndfc_value *memory_latest(const ndfc_value *kept, size_t count);

#endif
