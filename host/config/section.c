#include "config/section.h"

#include <stdlib.h>

#include <ndfc/text.h>

#include "base/nearest.h"

NDFC_PRINTF(3, 0)
static char *locate(const ini_section *section, const ini_entry *entry, const char *format,
                    va_list arguments)
{
    char *text = ndfc_vformat(format, arguments);
    if (!section)
        return text;
    char *located = ndfc_format("%s:%d: %s", section->file,
                                (entry ? entry->place : section->places[0]).line, text);
    free(text);
    return located;
}

void section_warn(const ini_section *section, const ini_entry *entry, ndfc_value *warnings,
                  const char *format, ...)
{
    if (!warnings || ndfc_count(warnings) > SECTION_MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    ndfc_push_take(warnings, ndfc_count(warnings) == SECTION_MAX_WARNINGS
                                 ? ndfc_text("further warnings are left out")
                                 : ndfc_text_take(locate(section, entry, format, arguments)));
    va_end(arguments);
}

bool section_fail(const ini_section *section, const ini_entry *entry, ndfc_error *error,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = locate(section, entry, format, arguments);
    va_end(arguments);
    ndfc_fail(error, "%s", text);
    free(text);
    return false;
}

void section_warn_unknown(const ini_section *section, const ini_entry *entry,
                          const ndfc_value *names, ndfc_value *warnings)
{
    const char *nearest = nearest_name(entry ? entry->key : section->name, names);
    char *all = ndfc_text_join(names, ", ");
    const char *lead = nearest ? "the nearest is" : "known are";
    if (entry)
        section_warn(section, entry, warnings, "the unknown key %s is ignored; %s %s", entry->key,
                     lead, nearest ? nearest : all);
    else
        section_warn(section, NULL, warnings, "the host has no section [%s]; %s %s", section->name,
                     lead, nearest ? nearest : all);
    free(all);
}
