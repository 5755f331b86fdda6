/* Makes the rules of chats.h from the lines of [chat.PATTERN] sections. */
#ifndef HOST_CONFIG_CHAT_RULES_H
#define HOST_CONFIG_CHAT_RULES_H

#include "config/source.h"

/* Adds a rule for each of `options` that the section sets. Its key is the option's name without
 * the first `prefix` bytes. */
bool rules_add(ndfc_value *rules, const ini_section *section, const ndfc_value *options,
               size_t prefix, ndfc_value *warnings, ndfc_error *error);

/* Puts them in the order of the file, and warns of any that a later one overrides in every chat. */
ndfc_value *rules_finish_take(const config *config, ndfc_value *rules, ndfc_value *warnings);

/* Whether the entry sets one of these options. */
bool rules_cover(const ini_section *section, const ini_entry *entry, const ndfc_value *options);

ndfc_value *rules_names(const ndfc_value *named); /* of options or manifests */

#endif
