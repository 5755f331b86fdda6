#include <math.h>

#include "expect.h"

static bool equal(const char *left_json, const char *right_json)
{
    ndfc_value *left = ndfc_json(left_json);
    ndfc_value *right = ndfc_json(right_json);
    bool same = ndfc_equal(left, right);
    cr_expect_eq(ndfc_equal(right, left), same);
    ndfc_free(left);
    ndfc_free(right);
    return same;
}

static int64_t as_int(double number)
{
    ndfc_value *value = ndfc_float(number);
    int64_t integer = ndfc_as_int(value);
    ndfc_free(value);
    return integer;
}

Test(value, readers_accept_nil_and_the_wrong_type)
{
    ndfc_value *wrong = NDFC_LIST(NULL, ndfc_bytes("", 0), ndfc_list());
    for (size_t i = 0; i < ndfc_count(wrong); i++) {
        const ndfc_value *value = ndfc_at(wrong, i);
        cr_expect(!ndfc_as_bool(value) && !ndfc_as_int(value) && ndfc_as_float(value) == 0);
        cr_expect(!ndfc_count(value) && !ndfc_size(value) && !ndfc_has(value, "a"));
        cr_expect(!ndfc_at(value, 0) && !ndfc_last(value) && !ndfc_get(value, "a"));
        cr_expect(!*ndfc_as_text(value) && !*ndfc_key_at(value, 0) && !*ndfc_get_text(value, "a"));
    }
    ndfc_free(wrong);
}

Test(value, the_end_of_a_text_shares_its_bytes_and_outlives_it)
{
    ndfc_value *whole = ndfc_text("ab,cd茶");
    ndfc_value *end = ndfc_text_from(whole, 3);
    ndfc_value *shorter = ndfc_text_from(end, 1);
    cr_expect_eq(ndfc_as_text(shorter), ndfc_as_text(whole) + 4);
    ndfc_free(whole);

    ndfc_value *made = NDFC_LIST(end, shorter, ndfc_text_from(end, 4), ndfc_text_from(end, 9),
                                 ndfc_text_from(NULL, 0));
    ndfc_value *wanted = NDFC_LIST(ndfc_text("cd茶"), ndfc_text("d茶"), ndfc_text("\xef\xbf\xbd"),
                                   ndfc_text(""), ndfc_text(""));
    cr_expect(ndfc_equal(made, wanted));
    ndfc_free(made);
    ndfc_free(wanted);
}

Test(value, a_float_is_cut_toward_zero_and_saturates)
{
    cr_expect_eq(as_int(-2.9), -2);
    cr_expect_eq(as_int(0x1p63), INT64_MAX);
    cr_expect_eq(as_int(-INFINITY), INT64_MIN);
    cr_expect_eq(as_int(NAN), 0);
}

Test(value, text_is_always_sound)
{
    expect_written_take(ndfc_text_sized("a\0\xff"
                                        "b",
                                        4),
                        "\"a\uFFFD\uFFFDb\"");
    expect_written_take(ndfc_textf("%.2s", "你"), "\"\uFFFD\uFFFD\"");
    expect_written_take(ndfc_text(NULL), "\"\"");
}

Test(value, equality)
{
    cr_expect(equal("{\"a\":1,\"b\":[2]}", "{\"b\":[2.0],\"a\":1}"));
    cr_expect(!equal("{\"a\":null}", "{\"b\":null}"));
    cr_expect(!equal("[1,2]", "[2,1]"));
    cr_expect(!equal("[]", "{}"));
    cr_expect(!equal("1", "true"));
    cr_expect(!equal("1", "1.5"));
    cr_expect(!equal("9007199254740993", "9007199254740992"));
}

Test(value, a_map_keeps_its_order_through_changes_with_short_and_long_keys)
{
    ndfc_value *map = NDFC_MAP({"a", ndfc_int(1)}, {"just 20 bytes of key", ndfc_int(2)});
    ndfc_set_take(map, "a key of 19 letters", NULL);
    ndfc_set_take(map, "a", ndfc_int(3));
    ndfc_set(map, "a", ndfc_get(map, "a"));
    cr_expect(ndfc_has(map, "a key of 19 letters"));
    ndfc_unset(map, ndfc_key_at(map, 2));
    ndfc_unset(map, "absent");
    expect_written_take(map, "{\"a\":3,\"just 20 bytes of key\":2}");
}

Test(value, a_map_may_be_given_its_own_key_while_it_grows_and_the_later_one_counts)
{
    ndfc_value *map = NDFC_MAP({"key", ndfc_int(0)});
    for (int i = 1; i <= 20; i++)
        ndfc_append_take(map, ndfc_key_at(map, 0), 3, ndfc_int(i));
    cr_expect_eq(ndfc_get_int(map, "key"), 20);
    ndfc_free(map);
}

Test(value, a_copy_is_ones_own_and_outlives_the_original)
{
    ndfc_value *original = ndfc_json("[{\"name\":\"a\"},\"b\"]");
    ndfc_value *copy = ndfc_copy(original);
    ndfc_push_take(copy, ndfc_int(1));
    cr_expect_eq(ndfc_find(copy, "name", "a"), ndfc_at(original, 0));
    cr_expect(ndfc_holds_text(copy, "b") && !ndfc_holds_text(copy, "a"));
    expect_written_take(original, "[{\"name\":\"a\"},\"b\"]");
    expect_written_take(copy, "[{\"name\":\"a\"},\"b\",1]");
}
