/* Checks a section against a list of the schema's `option` records, the host's and a plugin's
 * alike. Two more keys serve the host's own: `numbers` on a list, and `word` on a text that can
 * hold no space. */
#ifndef HOST_CONFIG_OPTIONS_H
#define HOST_CONFIG_OPTIONS_H

#include "config/section.h"

/* A map of every option's value, given or default. `section` may be NULL. */
ndfc_value *options_check(const ndfc_value *options, const ini_section *section,
                          ndfc_value *warnings, ndfc_error *error);

/* The line that sets this option, under its name or an alias; or NULL. */
const ini_entry *option_entry(const ndfc_value *option, const ini_section *section);

/* The value of that line, or NULL if the option does not allow it. */
ndfc_value *option_check(const ndfc_value *option, const ini_section *section,
                         const ini_entry *entry, ndfc_value *warnings, ndfc_error *error);

/* The value that `text` stands for, or NULL if the option does not allow it. */
ndfc_value *option_read(const ndfc_value *option, const char *text);

bool option_names_variable(const char *key); /* it ends in _env */

#endif
