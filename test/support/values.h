/* Values and texts for the tests in C. JSON in a test is written with ' for ", and with ` for a "
 * within a string. */
#ifndef TEST_SUPPORT_VALUES_H
#define TEST_SUPPORT_VALUES_H

#include <stdlib.h>
#include <string.h>

#include <criterion/criterion.h>
#include <ndfc/json.h>
#include <ndfc/text.h>

/* These take what they are given and lend it back, until free_kept or the end of the test. */
const ndfc_value *keep(ndfc_value *value);
const char *keep_text(char *text);
void free_kept(void);

char *unquote(const char *quoted); /* as proper JSON */
ndfc_value *json_new(const char *quoted);

/* What these return is kept. */
const ndfc_value *json(const char *quoted);
const ndfc_value *jsonf(const char *format, ...) NDFC_PRINTF(1, 2);
const char *as_json(const ndfc_value *value);
const char *repeated(const char *text, size_t count);
const char *repeated_between(const char *first, const char *text, size_t count, const char *last);

void expect_json(const ndfc_value *value, const char *quoted);
void expect_json_take(ndfc_value *value, const char *quoted);
void expect_text_take(char *text, const char *wanted);
void expect_within(const char *text, const char *part);

/* Every key of `quoted` has that value in `map`. */
void expect_fields_of(const ndfc_value *map, const char *quoted);

#endif
