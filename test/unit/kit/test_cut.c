#include <criterion/criterion.h>
#include <stdlib.h>

#include <ndfc/text.h>

#include "plugins/kit/cut.h"

static void assert_cut(const char *text, size_t limit, kit_unit unit, const char *expected)
{
    ndfc_value *pieces = kit_cut(text, limit, unit);
    char *joined = ndfc_text_join(pieces, "|");
    cr_assert_str_eq(joined, expected);
    free(joined);
    ndfc_free(pieces);
}

Test(cut, counts_in_each_unit)
{
    cr_assert_eq(kit_measure("a字😀", KIT_BYTES), 8);
    cr_assert_eq(kit_measure("a字😀", KIT_CHARACTERS), 3);
    cr_assert_eq(kit_measure("a字😀", KIT_UTF16), 4);
    cr_assert_eq(kit_span("a字😀", 3, KIT_UTF16), 4);
}

Test(cut, prefers_a_line_then_a_sentence_then_a_word)
{
    assert_cut("one two\nno. b c d", 14, KIT_BYTES, "one two\n|no. b c d");
    assert_cut("one two six. b c d", 16, KIT_BYTES, "one two six. |b c d");
    assert_cut("pay them 3.50 now", 12, KIT_BYTES, "pay them |3.50 now");
    assert_cut("今天下雨了。明天晴", 8, KIT_CHARACTERS, "今天下雨了。|明天晴");
}

Test(cut, makes_no_stub_for_the_sake_of_an_early_boundary)
{
    assert_cut("a\nbcdefghijk", 8, KIT_BYTES, "a\nbcdefg|hijk");
}

Test(cut, keeps_a_character_whole_unless_it_alone_is_too_long)
{
    assert_cut("ab👍🏽c", 4, KIT_UTF16, "ab|👍🏽|c");
    assert_cut("🇨🇳🇩🇪", 3, KIT_CHARACTERS, "🇨🇳|🇩🇪");
    assert_cut("👍🏽", 2, KIT_UTF16, "👍|🏽");
    assert_cut("字字", 1, KIT_BYTES, "字|字");
    assert_cut("", 1, KIT_BYTES, "");
}

Test(cut, any_pieces_fit_and_join_to_the_original)
{
    static const char *const atoms[] = {"a",  " ", "\r\n",     ". ",     "字",
                                        "。", "😀", "👍🏽", "e\u0301"};
    unsigned seed = 1;
    for (int round = 0; round < 300; round++) {
        ndfc_buffer text = {0};
        for (int i = 0; i <= round; i++)
            ndfc_buffer_add_text(&text, atoms[(size_t)rand_r(&seed) % NDFC_COUNT(atoms)]);
        size_t limit = 4 + (size_t)rand_r(&seed) % 40;
        kit_unit unit = (kit_unit)(round % 3);

        ndfc_value *pieces = kit_cut(text.data, limit, unit);
        for (size_t i = 0; i < ndfc_count(pieces); i++)
            cr_assert_leq(kit_measure(ndfc_as_text(ndfc_at(pieces, i)), unit), limit);
        char *joined = ndfc_text_join(pieces, "");
        cr_assert_str_eq(joined, text.data);
        free(joined);
        ndfc_free(pieces);
        free(text.data);
    }
}
