#ifndef TEST_ADAPTERS_EXPECT_H
#define TEST_ADAPTERS_EXPECT_H

#include <stdlib.h>
#include <string.h>

#include <criterion/criterion.h>
#include <ndfc/json.h>
#include <ndfc/text.h>

/* Reads JSON that is written with ' for ". */
static inline ndfc_value *loose_json(const char *text)
{
    char *strict = ndfc_strdup(text);
    for (char *at = strict; *at; at++)
        if (*at == '\'')
            *at = '"';
    ndfc_value *value = NULL;
    cr_assert(ndfc_json_read(strict, strlen(strict), &value, NULL), "not JSON: %s", strict);
    free(strict);
    return value;
}

static inline void expect_json_take(ndfc_value *actual, const char *expected)
{
    ndfc_value *wanted = loose_json(expected);
    char *shown = ndfc_json_write(actual, NDFC_JSON_COMPACT);
    cr_expect(ndfc_equal(actual, wanted), "got %s\nnot %s", shown, expected);
    free(shown);
    ndfc_free(wanted);
    ndfc_free(actual);
}

static inline void expect_text_take(char *actual, const char *expected)
{
    cr_expect_str_eq(actual, expected, "got \"%s\"\nnot \"%s\"", actual, expected);
    free(actual);
}

#endif
