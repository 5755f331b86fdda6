/* The settings that only the config file can change: those that decide which programs run, which
 * files the model reads, and who gets into the console. */
#ifndef PLUGINS_WEB_LOCKS_H
#define PLUGINS_WEB_LOCKS_H

#include <ndfc/value.h>

/* The first of the changes for `set_settings` that touches one, or NULL. */
const ndfc_value *locks_first(const ndfc_value *changes);

/* A copy of the answer to `settings`, with `locked` on each option. */
ndfc_value *locks_mark(const ndfc_value *settings);

#endif
