/* Values for the tests of the default plugins' rules. All are kept. */
#ifndef TEST_UNIT_RULES_FIXTURES_H
#define TEST_UNIT_RULES_FIXTURES_H

#include "test/support/values.h"

const ndfc_value *message_saying(const char *text);

/* The params of `init` for a bot named Mia, with the shipped phrases of this plugin. */
const ndfc_value *setup_of(const char *plugin, const char *language);

#endif
