/* The commands, and what they share. The host has checked the sender's role. */
#ifndef PLUGINS_COMMANDS_COMMANDS_H
#define PLUGINS_COMMANDS_COMMANDS_H

#include <ndfc.h>

ndfc_handler command_reset, command_mute, command_unmute, command_persona; /* controls.c */
ndfc_handler command_help, command_why, command_cost;                      /* reports.c */
ndfc_handler command_forgetme;                                             /* forgetme.c */

/* Goes on with the host's answer. */
typedef ndfc_answer continuation(ndfc_call *call, const ndfc_value *answer);

/* Asks the host, and defers the call. An error fails the call, so that it is logged and its text
 * stays out of the chat. ask_here_take adds the call's `stream_id`, and its params may be NULL. */
ndfc_answer ask_take(ndfc_call *call, const char *method, ndfc_value *params, continuation *then);
ndfc_answer ask_here_take(ndfc_call *call, const char *method, ndfc_value *params,
                          continuation *then);

/* A phrase with `values`, which may be NULL, and {prefix} filled in. */
char *phrase_take(const ndfc_plugin *plugin, const char *key, ndfc_value *values);
ndfc_answer say_take(ndfc_call *call, const char *key, ndfc_value *values);

/* Whether the text, in any letter case and width, is in any language's list of this key. */
bool is_listed(const ndfc_plugin *plugin, const char *key, const char *text);

/* A length of time in words, such as "5 minutes". duration_text rounds it to a unit that suits it.
 */
ndfc_value *duration_text(const ndfc_plugin *plugin, double seconds);
ndfc_value *exact_duration_text(const ndfc_plugin *plugin, double seconds);

#endif
