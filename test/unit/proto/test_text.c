#include "expect.h"

#include <stdlib.h>
#include <string.h>

Test(text, validity_ends_at_the_first_fault)
{
    cr_expect_eq(ndfc_text_valid_size("a你", 4), 4);
    cr_expect_eq(ndfc_text_valid_size("a你", 3), 1);
    cr_expect_eq(ndfc_text_valid_size("a\0b", 3), 1);
    cr_expect_eq(ndfc_text_valid_size("\xc0\x80", 2), 0);
    cr_expect_eq(ndfc_text_valid_size("\xed\xa0\x80", 3), 0);
    cr_expect_eq(ndfc_text_valid_size("\xf4\x90\x80\x80", 4), 0);
    expect_text_take(ndfc_text_repair("\xff你", 4), "\uFFFD你");
}

Test(text, a_fault_is_found_at_any_place_in_plain_text)
{
    char text[24];
    for (size_t place = 0; place < sizeof text; place++) {
        for (int byte = 0; byte < 256; byte++) {
            memset(text, place % 2 ? 1 : 127, sizeof text);
            text[place] = (char)byte;
            cr_assert_eq(ndfc_text_valid_size(text, sizeof text),
                         byte > 0 && byte < 128 ? sizeof text : place);
        }
    }
}

Test(text, length_is_what_a_reader_counts)
{
    cr_expect_eq(ndfc_text_length(""), 0);
    cr_expect_eq(ndfc_text_length("你好a"), 3);
    cr_expect_eq(ndfc_text_length("e\u0301"), 1);
    cr_expect_eq(ndfc_text_length("👩🏽\u200d🚀🇨🇳🇯🇵"), 3);
}

Test(text, fitting_cuts_no_code_point)
{
    static const size_t wanted[] = {0, 1, 1, 1, 4, 4, 4, 4, 8, 8};
    for (size_t limit = 0; limit < NDFC_COUNT(wanted); limit++)
        cr_expect_eq(ndfc_text_fit("a你🦊", limit), wanted[limit]);
}

Test(text, folding_trimming_and_joining)
{
    expect_text_take(ndfc_text_fold("ＡbÇ Straße"), "abç strasse");
    expect_text_take(ndfc_text_trim("\u3000\r\n a b\u00a0"), "a b");
    expect_text_take(ndfc_text_trim(" \t"), "");
    ndfc_value *texts = ndfc_json("[\"\", \"a\", \"\", \"b\"]");
    expect_text_take(ndfc_text_join(texts, ", "), "a, b");
    ndfc_free(texts);
}

/* Sorting the whole row would put the marks below before those above, and take seconds. */
Test(text, a_long_row_of_marks_is_folded_in_pieces)
{
    expect_text_take(ndfc_text_fold("X\u0301\u0316"), "x\u0316\u0301");
    static const char *const between[] = {"", "\u00ad", "\uff9e"};
    for (size_t each = 0; each < NDFC_COUNT(between); each++) {
        ndfc_buffer text = {0};
        for (int i = 0; i < 32000; i++)
            ndfc_buffer_printf(&text, "%s%s", i < 16000 ? "\u0301" : "\u0316", between[each]);
        ndfc_buffer_add_text(&text, "E\u0301");
        char *folded = ndfc_text_fold(text.data);
        cr_expect_lt(strstr(folded, "\u0301"), strstr(folded, "\u0316"));
        cr_expect_str_eq(folded + strlen(folded) - strlen("é"), "é");
        free(folded);
        free(text.data);
    }
}

Test(text, base64_at_each_padding)
{
    static const char *const wanted[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg=="};
    for (size_t size = 0; size < NDFC_COUNT(wanted); size++)
        expect_text_take(ndfc_base64("foob", size), wanted[size]);
}

Test(text, a_value_stays_text_in_a_template)
{
    ndfc_value *values = ndfc_json("{\"a\": \"{b} %s\", \"b\": 7, \"c\": 0.5}");
    expect_text_take(ndfc_render("{a}|{b}|{c}|{d}|{}|{{b}}|{b", values),
                     "{b} %s|7|0.5|{d}|{}|{7}|{b");
    ndfc_free(values);
}

Test(text, a_buffer_always_ends_in_a_zero)
{
    ndfc_buffer buffer = {0};
    expect_text_take(ndfc_buffer_finish(&buffer), "");
    for (size_t size = 1; size <= 1000; size++) {
        ndfc_buffer_printf(&buffer, "%c", 'x');
        cr_assert_eq(strlen(buffer.data), size);
    }
    free(ndfc_buffer_finish(&buffer));
    cr_expect(!buffer.data && !buffer.size);
}

Test(text, an_error_may_be_wrapped_in_itself_and_is_cut_to_fit)
{
    ndfc_error error = {"inner"};
    cr_expect(!ndfc_fail(&error, "outer: %s", error.text));
    cr_expect_str_eq(error.text, "outer: inner");
    ndfc_fail(&error, "%510s你好", "");
    cr_expect_eq(ndfc_text_valid_size(error.text, strlen(error.text)), strlen(error.text));
}
