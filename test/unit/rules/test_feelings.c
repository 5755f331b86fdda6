#include "fixtures.h"

#include <string.h>

#include "plugins/alive/hint.h"

static const ndfc_value *phrases(void)
{
    return ndfc_get(setup_of("alive", "en"), "phrases");
}

Test(feelings, each_event_moves_them_by_its_figure)
{
    feelings first = feelings_at(NULL, NULL, 1000, 60);
    cr_assert(first.mood == 0.5 && first.energy == 0.8 && first.intimacy == 0.2);
    cr_expect_float_eq(feelings_after_message(first, TONE_PLAIN).mood, 0.5 + 0.02, 1e-9);
    cr_expect_float_eq(feelings_after_message(first, TONE_PITY).mood, 0.52 - 0.25, 1e-9);
    cr_expect_float_eq(feelings_after_message(first, TONE_INSULT).mood, 0.52 - 0.15, 1e-9);
    cr_expect_float_eq(feelings_after_message(first, TONE_PRAISE).mood, 0.52 + 0.05, 1e-9);
    cr_expect_float_eq(feelings_after_message(first, TONE_INSULT).intimacy, 0.2 + 0.01, 1e-9);
    cr_expect_float_eq(feelings_after_reply(first).energy, 0.8 - 0.03, 1e-9);
}

Test(feelings, stay_within_0_and_1)
{
    feelings up = feelings_at(NULL, NULL, 0, 0);
    feelings down = up;
    for (int i = 0; i < 100; i++) {
        up = feelings_after_message(up, TONE_PRAISE);
        down = feelings_after_reply(feelings_after_message(down, TONE_PITY));
    }
    cr_assert(up.mood == 1 && up.intimacy == 1 && down.mood == 0 && down.energy == 0);
}

Test(feelings, mood_and_energy_recover_with_time_and_intimacy_stays)
{
    feelings low = {.mood = 0.1, .energy = 0, .intimacy = 0.9, .time = 1000};
    const ndfc_value *state = keep(feelings_state(&low, NULL));
    const ndfc_value *person = keep(feelings_sender_state(&low, NULL));
    feelings later = feelings_at(state, person, 1000 + 3600, 60);
    cr_assert(later.mood == 0.3 && later.energy == 0.4 && later.intimacy == 0.9);
    cr_assert(feelings_at(state, person, 1e9, 60).energy == 0.8);
    cr_assert(feelings_at(state, person, 1e9, 0).energy == 0, "recovery is off");
    cr_assert(feelings_at(state, person, 0, 60).mood == 0.1, "the clock was set back");
}

Test(tone, is_the_first_of_pity_insult_and_praise_that_is_meant)
{
    const struct {
        const char *text;
        tone tone;
    } cases[] = {
        {"你还好吗", TONE_PITY},
        {"你这个可怜的笨蛋，谢谢", TONE_PITY},
        {"谢谢你，笨蛋", TONE_INSULT},
        {"你真棒", TONE_PRAISE},
        {"Poor you", TONE_PITY},
        {"STUPID bot", TONE_INSULT},
        {"Thanks!", TONE_PRAISE},
        {"你不是笨蛋", TONE_PLAIN},
        {"不太聪明", TONE_PLAIN},
        {"我不喜欢你", TONE_PLAIN},
        {"you are not so stupid", TONE_PLAIN},
        {"not stupid, just stupid slow", TONE_INSULT},
        {"a dumbbell for Thanksgiving", TONE_PLAIN},
        {"垃圾分类怎么做", TONE_PLAIN},
        {"我好难受", TONE_PLAIN},
    };
    const ndfc_value *lists = keep(tone_lists(phrases()));
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_eq(tone_of(lists, keep_text(ndfc_text_fold(cases[i].text))), cases[i].tone, "%s",
                     cases[i].text);
    cr_expect(tone_is_distress(lists, "我好难受"));
    cr_expect(tone_is_distress(lists, "i'm not ok"));
    cr_expect_not(tone_is_distress(lists, "我不难受"));
}

Test(tone, silence_is_for_six_characters_with_no_pity_or_distress)
{
    const struct {
        const char *unreads;
        bool silent;
    } cases[] = {
        {"{'text': '嗯'}", true},
        {"{'text': '今天天气不错'}", true},
        {"{'text': '今天天气真不错'}", false},
        {"{'text': ' ok ok! '}", true},
        {"{'text': '👨‍👩‍👧‍👦👍🏽'}", true},
        {"{'text': '好的好'}, {'text': '好的好'}", true},
        {"{'text': '好的好'}, {'text': '好的好的'}", false},
        {"{'text': '你还好吗'}", false},
        {"{'text': '我好难受'}, {'text': '嗯'}", false},
        {"{'text': '我好难'}, {'text': '受'}", false},
        {"{'text': 'so'}, {'text': 'SAD'}", false},
        {"{'text': 'help'}", false},
        {"{'text': '救命'}", false},
        {"{'text': '😭'}", false},
        {"{'images': [{'ref': 1}]}", false},
    };
    const ndfc_value *lists = keep(tone_lists(phrases()));
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_eq(tone_allows_silence(lists, jsonf("[%s]", cases[i].unreads), 6),
                     cases[i].silent, "%s", cases[i].unreads);
}

Test(hint, the_wording_steps_at_its_thresholds)
{
    const struct {
        feelings feelings;
        const char *words;
    } cases[] = {
        {{0.29, 0.3, 0.29}, "low stranger"},   {{0.3, 0.29, 0.3}, "even tired acquaintance"},
        {{0.7, 1, 0.59}, "even acquaintance"}, {{0.71, 1, 0.6}, "high friend"},
        {{1, 1, 0.84}, "high friend"},         {{0, 1, 0.85}, "low close"},
        {{1, 0.29, 0.6}, "tired friend"},
    };
    const ndfc_value *language =
        json("{'mood_low': 'low', 'mood_even': 'even', 'mood_high': 'high', 'tired': 'tired',"
             "'stranger': 'stranger', 'acquaintance': 'acquaintance', 'friend': 'friend',"
             "'close_friend': 'close', 'gentle': 'gentle', 'between_sentences': ' '}");
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_str_eq(keep_text(hint_state(language, &cases[i].feelings, &(hint_person){"Ada"})),
                         cases[i].words);
    hint_person distressed = {"Ada", .distressed = true};
    cr_expect_str_eq(keep_text(hint_state(language, &(feelings){1, 0, 1}, &distressed)), "gentle");
}

Test(hint, an_impression_keeps_its_sense_and_a_name_stays_text)
{
    hint_person person = {"Bo\n{facts}", json("[{'kind': 'dislikes', 'text': '香菜'}]")};
    feelings first = feelings_at(NULL, NULL, 0, 0);
    cr_expect(strstr(keep_text(hint_state(ndfc_get(phrases(), "en"), &first, &person)),
                     "You remember that \"Bo\\n{facts}\" dislikes \"香菜\"."));
    cr_expect(
        strstr(keep_text(hint_state(ndfc_get(phrases(), "zh"), &first, &person)), "讨厌\"香菜\""));
}

Test(hint, a_name_that_is_shown_anyway_is_not_repeated)
{
    const ndfc_value *language =
        json("{'remembered': '{sender} {facts}', 'fact_name': 'is {thing}'}");
    const ndfc_value *known = json("[{'kind': 'name', 'text': 'Bo'}]");
    cr_expect_str_eq(keep_text(hint_state(language, &(feelings){0}, &(hint_person){"Bo", known})),
                     "");
    cr_expect_str_eq(keep_text(hint_state(language, &(feelings){0}, &(hint_person){"u7", known})),
                     "\"u7\" is \"Bo\"");
}

Test(hint, both_languages_have_the_same_phrases)
{
    const char *const plugins[] = {"alive", "attention", "subagent", "wakeword"};
    for (size_t i = 0; i < NDFC_COUNT(plugins); i++) {
        const ndfc_value *both = ndfc_get(setup_of(plugins[i], "en"), "phrases");
        const ndfc_value *english = ndfc_get(both, "en");
        cr_assert_gt(ndfc_count(english), 0);
        cr_expect_eq(ndfc_count(english), ndfc_count(ndfc_get(both, "zh")));
        for (size_t k = 0; k < ndfc_count(english); k++)
            cr_expect(ndfc_has(ndfc_get(both, "zh"), ndfc_key_at(english, k)), "%s",
                      ndfc_key_at(english, k));
    }
}
