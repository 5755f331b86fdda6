/* How a file of knowledge is cut into parts, and when two notes say the same. */
#include <criterion/criterion.h>

#include "plugins/memory/fact.h"
#include "plugins/memory/parts.h"
#include "test/support/values.h"

static const ndfc_value *parts_of(const char *path, const char *text)
{
    return keep(parts_of_file(path, text, strlen(text), NULL));
}

#define assert_parts(path, text, expected) \
    cr_assert_str_eq(keep_text(ndfc_text_join(parts_of(path, text), "|")), expected)

Test(knowledge, a_part_carries_the_headings_above_it)
{
    assert_parts("a.md", "# Shop\n## Hours ##\nNine.\n\nTen.\n### C#\nNo.\n## Pets\nYes.",
                 "Shop > Hours\nNine.\nTen.|Shop > Hours > C#\nNo.|Shop > Pets\nYes.");
    assert_parts("a.md", "Shop\n====\nHours\n---\nNine.", "Shop > Hours\nNine.");
}

Test(knowledge, the_name_of_the_file_stands_in_for_a_title)
{
    assert_parts("help/refunds.MD", "First.\n## When\nSoon.",
                 "refunds\nFirst.|refunds > When\nSoon.");
    assert_parts("refunds.TXT", "# no heading\nhere", "refunds\n# no heading\nhere");
}

Test(knowledge, code_and_tags_are_no_headings)
{
    assert_parts("a.md", "````sh\n# one\n```\n# two\n````\n#tag\n# Real\nText.",
                 "a\n````sh\n# one\n```\n# two\n````\n#tag|Real\nText.");
    assert_parts("a.md", "---\ntitle: x\n---\nText.", "a\n---\ntitle: x\n---\nText.");
}

Test(knowledge, a_heading_with_nothing_below_it_is_kept)
{
    assert_parts("a.md", "# Shop\n## Closed on Monday\n## Open late",
                 "Shop > Closed on Monday|Shop > Open late");
}

Test(knowledge, files_are_read_as_people_save_them)
{
    assert_parts("a.md", "\xEF\xBB\xBF# Shop \r\n\r\nOne.\r\nTwo.\rThree.",
                 "Shop\nOne.\nTwo.\nThree.");
    cr_assert_eq(ndfc_count(parts_of("a.md", "")), 0);
    cr_assert_eq(ndfc_count(parts_of("a.md", "\xEF\xBB\xBF \r\n\n")), 0);
    ndfc_error error;
    cr_assert_null(parts_of_file("a.txt", "ok\n\xC4\xE3\xBA\xC3", 7, &error));
    cr_assert(strstr(error.text, "line 2 is not UTF-8"));
}

Test(knowledge, a_long_paragraph_is_cut_between_sentences_and_loses_none)
{
    const char *sentences[] = {"The shop is closed on Mondays.", "本店每周一休息，不对外营业。"};
    for (size_t s = 0; s < NDFC_COUNT(sentences); s++) {
        const char *one = keep_text(ndfc_format("%s%s", sentences[s], s ? "" : " "));
        const ndfc_value *parts = parts_of("a.txt", repeated(one, 100));
        size_t found = 0;
        for (size_t i = 0; i < ndfc_count(parts); i++) {
            const char *part = ndfc_as_text(ndfc_at(parts, i));
            cr_assert_leq(strlen(part), strlen("a\n") + PARTS_LONGEST_BODY);
            for (const char *at = part; (at = strstr(at, sentences[s])); at++)
                found++;
        }
        cr_assert_eq(found, 100);
    }
}

Test(knowledge, long_headings_leave_room_and_lose_no_word)
{
    const char *text = keep_text(ndfc_format("# Shop\n## %slast\nYes.", repeated("word ", 40)));
    const char *part = ndfc_as_text(ndfc_at(parts_of("a.md", text), 0));
    cr_assert_leq(strcspn(part, "\n"), PARTS_LONGEST_HEADINGS);
    cr_assert(strstr(part, "word last\nYes."));
}

Test(knowledge, a_fact_is_noted_once_whoever_it_came_from)
{
    const ndfc_value *ada = keep(NDFC_MAP({"sender_name", ndfc_text("Ada\nL")}));
    const char *note = keep_text(fact_sign("Bo likes tea.", ada, "from {name}"));
    cr_assert_str_eq(note, "Bo likes tea. [from Ada L]");
    const ndfc_value *notes = keep(NDFC_LIST(NDFC_MAP({"text", ndfc_text(note)})));
    cr_assert(fact_is_noted("bo  likes TEA", notes));
    cr_assert(fact_is_noted(note, notes));
    cr_assert(!fact_is_noted("Bo likes", notes));
    cr_assert(!fact_is_noted("Bo likes tea no more.", notes));
}
