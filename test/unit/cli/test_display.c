#include <utf8proc.h>

#include "base/nearest.h"
#include "cli/output/display.h"
#include "test/support/values.h"

Test(display, spells_out_what_would_steer_a_terminal)
{
    expect_text_take(display_safe("a\033[2Jb"), "a\\u001b[2Jb");
    expect_text_take(display_safe("over\rwritten\b\a\x7f"),
                     "over\\u000dwritten\\u0008\\u0007\\u007f");
    expect_text_take(display_safe("\xc2\x9b"
                                  "31m"),
                     "\\u009b31m");
    expect_text_take(display_safe("\x9b"
                                  "31m"),
                     "\xef\xbf\xbd"
                     "31m");
}

Test(display, keeps_ordinary_text)
{
    expect_text_take(display_safe("one\r\ntwo\tend"), "one\ntwo\tend");
    expect_text_take(display_safe("你好 👩‍👩‍👧 שלום"),
                     "你好 👩‍👩‍👧 שלום");
}

Test(display, json_means_the_same_once_it_is_safe)
{
    for (int32_t point = 1; point < 0x2100; point++) {
        uint8_t bytes[5] = {0};
        utf8proc_encode_char(point, bytes);
        ndfc_value *text = ndfc_text((const char *)bytes);
        char *json = ndfc_json_write(text, NDFC_JSON_COMPACT);
        char *safe = display_safe(json);
        ndfc_value *read = ndfc_json(safe);
        cr_assert(ndfc_equal(text, read), "U+%04X", point);
        bool steers = (point >= 0x7f && point < 0xa0) || point == 0x202e || point == 0x2066;
        cr_assert(!steers || strstr(safe, "\\u"), "U+%04X", point);
        ndfc_free(read);
        free(safe);
        free(json);
        ndfc_free(text);
    }
}

Test(display, measures_and_cuts_in_columns)
{
    cr_expect_eq(display_width("a你e\xcc\x81"), 4);
    expect_text_take(display_excerpt("你好吗", 6), "你好吗");
    expect_text_take(display_excerpt("你好吗", 5), "你好…");
    expect_text_take(display_excerpt("你好吗", 4), "你…");
    expect_text_take(display_excerpt("two\nlines", 20), "two lines");
}

Test(display, words_spans_and_counts)
{
    const struct {
        double seconds;
        const char *words;
    } spans[] = {{0, "0 ms"},    {0.00042, "0.42 ms"}, {0.25, "250 ms"},   {2.5, "2.5 s"},
                 {300, "5 min"}, {10800, "3 h"},       {864000, "10 days"}};
    for (size_t i = 0; i < NDFC_COUNT(spans); i++) {
        display_word word = display_span(spans[i].seconds);
        cr_expect_str_eq(word.text, spans[i].words);
    }
    display_word one = display_count(1, "turn", "turns");
    display_word many = display_count(1234567, "turn", "turns");
    cr_expect_str_eq(one.text, "1 turn");
    cr_expect_str_eq(many.text, "1,234,567 turns");
}

Test(nearest, finds_slips_and_stems_and_nothing_else)
{
    ndfc_value *names = ndfc_json("[\"status\", \"state\", \"conversations\", \"why\"]");
    cr_expect_str_eq(nearest_name("stauts", names), "status");
    cr_expect_str_eq(nearest_name("STATE", names), "state");
    cr_expect_str_eq(nearest_name("conv", names), "conversations");
    cr_expect_null(nearest_name("banana", names));
    cr_expect_null(nearest_name("", names));
    ndfc_free(names);
}
