/* Values for the tests of the default plugins' rules. All are lent until the test's process ends.
 */
#ifndef TEST_UNIT_RULES_FIXTURES_H
#define TEST_UNIT_RULES_FIXTURES_H

#include <criterion/criterion.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

const ndfc_value *kept(ndfc_value *value);
const char *kept_text(char *text);

/* JSON written with ' for ". */
const ndfc_value *json(const char *format, ...) NDFC_PRINTF(1, 2);
const char *as_json(const ndfc_value *value);

const ndfc_value *message_saying(const char *text);

/* The params of `init` for a bot named Mia, with the shipped phrases of this plugin. */
const ndfc_value *setup_of(const char *plugin, const char *language);

#endif
