/* Warnings and errors about a section of an ini file. `warnings` is a list of texts, or NULL. */
#ifndef HOST_CONFIG_SECTION_H
#define HOST_CONFIG_SECTION_H

#include "config/document.h"

enum {
    SECTION_MAX_WARNINGS = 100 /* one more says that the rest are left out */
};

/* Both begin with the file and the line: of `entry`, or of the heading where that is NULL. */
void section_warn(const ini_section *section, const ini_entry *entry, ndfc_value *warnings,
                  const char *format, ...) NDFC_PRINTF(4, 5);
bool section_fail(const ini_section *section, const ini_entry *entry, ndfc_error *error,
                  const char *format, ...) NDFC_PRINTF(4, 5);

/* Warns that `entry`, or the section itself where that is NULL, is none of `names`, and says which
 * of them is nearest. */
void section_warn_unknown(const ini_section *section, const ini_entry *entry,
                          const ndfc_value *names, ndfc_value *warnings);

#endif
