#include "fixtures.h"

#include "plugins/bypass/odds.h"
#include "plugins/words/words.h"

static const odds_weights weights = {.base = 0.1, .strong = 0.7, .weak = 0.4, .unread = 0.05};

static odds odds_for(const ndfc_value *unreads)
{
    const ndfc_value *bot = json("{'name': 'Mia', 'aliases': ['小回', 'Tin Can', '']}");
    return odds_of(&weights, keep(words_of_bot(bot)), unreads);
}

static size_t weak_in(const char *text)
{
    return odds_for(keep(NDFC_LIST(ndfc_share(message_saying(text))))).weak;
}

Test(bypass, the_chance_is_the_sum_and_at_most_one)
{
    const struct {
        const char *unreads;
        double chance;
    } cases[] = {
        {"[{'text': 'hi'}]", 0.15},
        {"[{'text': 'hi'}, {'text': 'ho'}, {}]", 0.25},
        {"[{'text': 'hi Mia'}]", 0.55},
        {"[{'text': 'Mia Mia 小回'}]", 0.55},
        {"[{'text': 'hi', 'mentions_bot': true}]", 0.85},
        {"[{'text': 'hi', 'reply_to_bot': true}]", 0.85},
        {"[{'text': '@Mia hi', 'mentions_bot': true, 'reply_to_bot': true}]", 0.85},
        {"[{'text': 'Mia'}, {'mentions_bot': true}]", 1},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_float_eq(odds_for(json(cases[i].unreads)).chance, cases[i].chance, 1e-9, "%s",
                           cases[i].unreads);
}

Test(bypass, a_name_counts_in_any_case_and_width)
{
    const char *const texts[] = {"MIA?",        "ｍｉａ",      "问问小回吧",  "问问mia吧",
                                 "Mia's turn",  "@Mia hello",  "ask @mia.",   "@小回，在吗",
                                 "@Tin Can hi", "you tin can", "@Bo ask Mia", "@Bo，小回在吗"};
    for (size_t i = 0; i < NDFC_COUNT(texts); i++)
        cr_expect_eq(weak_in(texts[i]), 1, "%s", texts[i]);
}

Test(bypass, a_name_inside_a_word_or_a_nickname_is_not_the_bot)
{
    const char *const texts[] = {"Miami",
                                 "academia",
                                 "@Mia_fan hi",
                                 "@小回的粉丝 你好",
                                 "@最爱小回 你好",
                                 "@not-mia hi",
                                 "bo@mia.org",
                                 "",
                                 "@"};
    for (size_t i = 0; i < NDFC_COUNT(texts); i++)
        cr_expect_eq(weak_in(texts[i]), 0, "%s", texts[i]);
}

Test(bypass, the_reason_shows_the_sum)
{
    odds odds = odds_for(json("[{'text': 'Mia'}, {'text': 'hm'}]"));
    cr_assert_str_eq(keep_text(odds_explain(&weights, &odds)),
                     "chance 0.6 = 0.1 + 0 strong × 0.7 + 1 weak × 0.4 + 2 unread × 0.05");
}

Test(bypass, a_nickname_with_spaces_is_known_from_the_adapter)
{
    const char *unreads = "[{'text': 'Fan of Mia, %s', 'extra': {'mentioned': ['Fan of Mia']}}]";
    cr_expect_eq(odds_for(jsonf(unreads, "hi")).weak, 0);
    cr_expect_eq(odds_for(jsonf(unreads, "ask Mia")).weak, 1);
}

Test(bypass, a_name_counts_where_it_is_spoken_but_not_in_a_file_or_a_quote)
{
    cr_expect_eq(odds_for(json("[{'attachments': [{'kind': 'audio', 'text': 'Hey Mia'}]}]")).weak,
                 1);
    cr_expect_eq(odds_for(json("[{'attachments': [{'kind': 'file', 'text': 'Hey Mia'}]}]")).weak,
                 0);
    cr_expect_eq(odds_for(json("[{'text': 'hm', 'quoted': {'text': 'Hey Mia'}}]")).weak, 0);
}
