/* The [chat.PATTERN] sections. Each line of one is a rule, {pattern, key, value}, and a list of
 * rules is in the order of the file. Of the rules that match a stream id, the last for each key
 * holds. */
#ifndef HOST_CONFIG_CHATS_H
#define HOST_CONFIG_CHATS_H

#include "config/config.h"

/* What holds in one chat. It points into the config. */
typedef struct chat_config {
    bool enabled;        /* by its sections; [plugin] enabled is another switch */
    const char *persona; /* the id of one that exists */
    const char *model;   /* the task that holds the conversation */
    const ndfc_value *quiet_hours;
    const ndfc_value *tools;
} chat_config;

/* With `stream` NULL or empty, no section applies. */
chat_config config_chat(const config *config, const char *stream);

/* Whether this time, in Unix milliseconds, falls in its quiet hours. */
bool chat_config_is_quiet(const chat_config *chat, int64_t time_ms);

/* One of the host's own tools is left out only by an exclusion that spells out its name. */
bool chat_config_has_tool(const chat_config *chat, const char *name, bool is_hosts);

/* The names of the sections that match, or NULL if none does. */
ndfc_value *config_chat_sections(const config *config, const char *stream);

/* The names of all the sections. */
const ndfc_value *config_all_chat_sections(const config *config);

/* The pattern of the section that gives this chat one of the host's keys, or "". */
const char *config_chat_pattern(const config *config, const char *stream, const char *key);

/* The rules for the options of the plugin with this manifest, or NULL if one has a bad value. */
ndfc_value *config_chat_rules(const config *config, const ndfc_value *manifest,
                              ndfc_value *warnings, ndfc_error *error);

/* The values that hold for this stream, by key; or NULL if no rule matches. */
ndfc_value *chat_rules_apply(const ndfc_value *rules, const char *stream);

/* Whether the pattern of a [chat.PATTERN] section covers this name. */
bool chat_pattern_matches(const char *pattern, const char *name);

#endif
