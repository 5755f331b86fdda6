/* What the tests of proto/ share. */
#ifndef TEST_UNIT_PROTO_EXPECT_H
#define TEST_UNIT_PROTO_EXPECT_H

#include "test/support/values.h"

/* To the letter, with the order of keys. */
static inline void expect_written_take(ndfc_value *value, const char *wanted)
{
    expect_text_take(ndfc_json_write(value, NDFC_JSON_COMPACT), wanted);
    ndfc_free(value);
}

static inline void expect_refusal(bool accepted, const ndfc_error *error, const char *part)
{
    cr_assert(!accepted, "accepted, though: %s", part);
    cr_expect(strstr(error->text, part), "\"%s\" lacks \"%s\"", error->text, part);
}

/* The number 1 inside `depth` lists. */
static inline ndfc_value *nested(int depth)
{
    return depth ? NDFC_LIST(nested(depth - 1)) : ndfc_int(1);
}

#endif
