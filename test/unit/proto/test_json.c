#include <math.h>

#include "expect.h"

static void expect_unread(const char *text, const char *part)
{
    ndfc_value *value;
    ndfc_error error;
    expect_refusal(ndfc_json_read(text, strlen(text), &value, &error), &error, part);
    cr_expect_null(value);
}

Test(json, every_type_comes_back_as_it_was)
{
    const char *text =
        "{\"z\":[null,true,-7,0.2,1.0,\"\\\"你\\n\"],\"a\":{},\"n\":9007199254740993}";
    expect_written_take(ndfc_json(text), text);
}

Test(json, the_three_styles)
{
    ndfc_value *value = ndfc_json("{\"b\": 1, \"a\": 2}");
    expect_text_take(ndfc_json_write(value, NDFC_JSON_SORTED), "{\"a\":2,\"b\":1}");
    expect_text_take(ndfc_json_write(value, NDFC_JSON_PRETTY), "{\n  \"b\": 1,\n  \"a\": 2\n}");
    expect_written_take(value, "{\"b\":1,\"a\":2}");
}

Test(json, what_json_cannot_say)
{
    expect_written_take(NDFC_LIST(ndfc_bytes("\xff", 1), ndfc_float(NAN), ndfc_float(-INFINITY)),
                        "[\"/w==\",null,null]");
}

Test(json, escapes)
{
    expect_written_take(ndfc_json("\"\\ud83e\\udd8a\\u0000\""), "\"🦊\uFFFD\"");
}

Test(json, null_is_success_and_nonsense_is_not)
{
    ndfc_value *value;
    cr_expect(ndfc_json_read("null and more", 4, &value, NULL) && !value);
    expect_unread("", "not JSON");
    expect_unread("{\"a\":}", "at byte 6");
    expect_unread("1 2", "not JSON");
    expect_unread("\"\xff\"", "not JSON");
    cr_expect_null(ndfc_json("{"));
}

Test(json, the_bound_on_depth)
{
    ndfc_value *deep = nested(33);
    char *text = ndfc_json_write(deep, NDFC_JSON_COMPACT);
    expect_unread(text, "nested over 32 deep");
    ndfc_value *inner;
    cr_expect(ndfc_json_read(text + 1, strlen(text) - 2, &inner, NULL));
    cr_expect(ndfc_equal(inner, ndfc_at(deep, 0)));
    ndfc_free(inner);
    ndfc_free(deep);
    free(text);

    char *abyss = memset(ndfc_alloc(1000001), '[', 1000000);
    expect_unread(abyss, "depth");
    free(abyss);
}

Test(json, half_of_a_surrogate_pair_is_a_replacement_character)
{
    static const char *const cases[][2] = {
        {"\"a\\ud83d\"", "\"a\uFFFD\""},
        {"\"\\uDE00\\uD83Db\"", "\"\uFFFD\uFFFDb\""},
        {"\"\\ud83d\\ud83e\\udd8a\\ud83d\\u0041\\ud83d\\n\"", "\"\uFFFD🦊\uFFFDA\uFFFD\\n\""},
        {"{\"\\ud83d\":\"\\\\ud83d\\\"\"}", "{\"\uFFFD\":\"\\\\ud83d\\\"\"}"},
        {"{\"a\\u0000\":1}", "{\"a\uFFFD\":1}"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        expect_written_take(ndfc_json(cases[i][0]), cases[i][1]);
    expect_unread("\"\\ud83d", "not JSON");
    expect_unread("[\"\\ud83d\",\"\\u12", "not JSON");
    expect_unread("[\"\\ud83d\",\"\\", "not JSON");
}

Test(json, a_number_that_does_not_fit_is_a_float_and_spoils_no_other)
{
    expect_written_take(
        ndfc_json("[51090942171709440000,-9223372036854775809,9223372036854775807,1e999,-1e999,"
                  "0.5,\"51090942171709440000\"]"),
        "[5.10909421717094e19,-9.22337203685478e18,9223372036854775807,1e308,-1e308,0.5,"
        "\"51090942171709440000\"]");
    expect_unread("[51090942171709440000,01]", "not JSON");
    expect_unread("[51090942171709440000-1]", "not JSON");
}
