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
