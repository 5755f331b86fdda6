/* Why changes are refused, as `set_settings` explains it. A problem is {code, section, key, text,
 * conflict}, where the section and the key are "" if they are not known. */
#ifndef HOST_CONFIG_PROBLEMS_H
#define HOST_CONFIG_PROBLEMS_H

#include "config/candidate.h"

ndfc_value *problem_new(const char *code, const char *section, const char *key, const char *text);

/* For an error in making or checking the candidate. The file and the line that `text` starts with
 * become the section and the key. */
ndfc_value *problem_of_error(const config_candidate *candidate, const ndfc_value *changes,
                             const char *text);

/* For a plugin that does not start, as supervisor.h reports it. A plugin refuses in free words, so
 * the key is the one that those name, or else the only one that can be meant. */
ndfc_value *problem_of_plugin(const ndfc_value *failure, const ndfc_value *changes);

/* review.c. A list of the changes whose `if_stamp` is stale, or else of the settings that the
 * changes leave naming a persona or a model that is not there. It needs only the candidate's texts,
 * so it also works where those make no valid config. */
ndfc_value *problems_of_changes(const config_candidate *candidate, const ndfc_value *changes,
                                const ndfc_value *manifests);

#endif
