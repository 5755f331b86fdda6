/* The few impressions kept of one person: a list of {kind, text}, oldest first. */
#ifndef PLUGINS_ALIVE_MEMORY_H
#define PLUGINS_ALIVE_MEMORY_H

#include <ndfc/value.h>

enum {
    MEMORY_SIZE = 8
};

/* The list after adding `found`, which comes from impressions_find. A new name, workplace or school
 * replaces the old one. A new opinion of a thing replaces the old opinion of it. */
ndfc_value *memory_add(const ndfc_value *kept, const ndfc_value *found);

/* The latest `count` impressions. A person's name is dropped last. */
ndfc_value *memory_latest(const ndfc_value *kept, size_t count);

#endif
