/* JSON for tests, written with ' in place of ". */
#ifndef TEST_KIT_LITERAL_H
#define TEST_KIT_LITERAL_H

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

static inline ndfc_value *literal(const char *text)
{
    char *json = ndfc_strdup(text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    ndfc_value *value = ndfc_json(json);
    cr_assert(value, "not JSON: %s", json);
    free(json);
    return value;
}

/* Every key of `expected` has that value in `map`. */
static inline void assert_holds(const ndfc_value *map, const char *expected)
{
    ndfc_value *wanted = literal(expected);
    char *shown = ndfc_json_write(map, NDFC_JSON_COMPACT);
    for (size_t i = 0; i < ndfc_count(wanted); i++)
        cr_assert(ndfc_equal(ndfc_get(map, ndfc_key_at(wanted, i)), ndfc_at(wanted, i)),
                  "%s is wrong in %s", ndfc_key_at(wanted, i), shown);
    free(shown);
    ndfc_free(wanted);
}

#endif
