/* The settings that only the config file can change: those that decide which programs run, which
 * files the model reads, and who gets into the console. */
#ifndef PLUGINS_WEB_LOCKS_H
#define PLUGINS_WEB_LOCKS_H

#include <ndfc/value.h>

/* Whether the `changes` and the `plugins` of these params leave all of them alone. */
bool locks_allow(const ndfc_value *params, ndfc_error *error);

/* A copy of the answer to `settings`, with `locked` on each option, `removable` on each section,
 * and the console itself `fixed` among the bundled plugins. */
ndfc_value *locks_mark(const ndfc_value *settings);

#endif
