#include "fixtures.h"

#include <string.h>

#include "plugins/stickers/choice.h"
#include "plugins/stickers/meanings.h"
#include "plugins/stickers/menu.h"
#include "plugins/stickers/tags.h"
#include "plugins/words/words.h"

static choice_rule rule_with(int64_t limit)
{
    const ndfc_value *phrases = ndfc_get(setup_of("stickers", "en"), "phrases");
    ndfc_value *negations = words_of_phrases(phrases, "negations");
    ndfc_value *fillers = words_of_phrases(phrases, "fillers");
    keep(negations);
    keep(fillers);
    return (choice_rule){negations, fillers, limit, 600};
}

static ndfc_value *sticker_named(const char *name)
{
    ndfc_value *meanings = ndfc_list();
    meanings_add_name(meanings, name);
    return NDFC_MAP({"path", ndfc_text(name)}, {"meanings", meanings});
}

static const ndfc_value *stickers_named(const char *const *names)
{
    ndfc_value *stickers = ndfc_list();
    for (; *names; names++)
        ndfc_push_take(stickers, sticker_named(*names));
    return keep(stickers);
}

static const char *joined(const ndfc_value *meanings)
{
    return keep_text(ndfc_text_join(meanings, "|"));
}

Test(stickers, a_name_gives_its_words_and_not_its_numbers)
{
    const char *const cases[][2] = {
        {"Happy Cat", "happy cat"},
        {"thumbs_up-2", "thumbs up"},
        {"happy (3)", "happy"},
        {"sad2", "sad"},
        {"开心_大笑", "开心|大笑"},
        {"开心1，ＯＫ、加油", "开心|ok|加油"},
        {"cats/sleepy, tired", "cats|sleepy|tired"},
        {"don't care", "don't care"},
        {"😂", "😂"},
        {"0012", ""},
        {"a3f9c0e1", ""},
        {"\xbf\xaa\xd0\xc4", ""},
        {"say\n\"hi\"\x1b", "say hi"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_str_eq(joined(ndfc_get(keep(sticker_named(cases[i][0])), "meanings")),
                         cases[i][1]);
}

Test(stickers, the_best_fit_is_picked_and_a_poor_one_is_not)
{
    const choice_rule rule = rule_with(0);
    const ndfc_value *stickers = stickers_named(
        (const char *[]){"happy", "happy cat", "dog/sleepy", "not amused", "thumbs up", "开心_大笑",
                         "开心", "不高兴", "委屈的小猫", NULL});
    const char *const cases[][2] = {
        {"HAPPY", "happy"},
        {"so happy today!", "happy"},
        {"a very happy cat", "happy cat"},
        {"cat, happy", "happy cat"},
        {"cat", "happy cat"},
        {"sleepy dog", "dog/sleepy"},
        {"Thumbs-Up", "thumbs up"},
        {"not amused", "not amused"},
        {"开心地大笑", "开心_大笑"},
        {"大笑 开心", "开心_大笑"},
        {"笑", "开心_大笑"},
        {"委屈", "委屈的小猫"},
        {"我不高兴了", "不高兴"},
        {"angry cat", ""},
        {"unhappy", ""},
        {"not happy", ""},
        {"amused", ""},
        {"不开心", ""},
        {"高兴", ""},
        {"a sticker", ""},
        {"../../etc/passwd", ""},
        {"", ""},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_str_eq(ndfc_get_text(choice_pick(&rule, stickers, cases[i][0], NULL, 0), "path"),
                         cases[i][1], "%s", cases[i][0]);
}

Test(stickers, the_roll_chooses_among_equals_but_not_the_last_one)
{
    const choice_rule rule = rule_with(0);
    const ndfc_value *stickers = stickers_named((const char *[]){"hi1", "hi2", "hi3", "bye", NULL});
    const struct {
        const char *words, *last;
        double roll;
        const char *picked;
    } cases[] = {
        {"hi", "", 0, "hi1"},    {"hi", "", 0.5, "hi2"},      {"hi", "", 0.999, "hi3"},
        {"hi", "hi1", 0, "hi2"}, {"hi", "hi3", 0.999, "hi2"}, {"bye", "bye", 0.5, "bye"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        const ndfc_value *state = jsonf("{'last': '%s'}", cases[i].last);
        const ndfc_value *picked =
            choice_pick(&rule, stickers, cases[i].words, state, cases[i].roll);
        cr_expect_str_eq(ndfc_get_text(picked, "path"), cases[i].picked);
    }
}

Test(stickers, arguments_are_read_as_small_models_write_them)
{
    const char *const cases[][2] = {
        {"{'why': 'x', 'meaning': 'glad'}", "glad"},
        {"{'emotion': 'glad'}", "glad"},
        {"{'meaning': ['glad', 'cat']}", "glad,cat"},
        {"{'meaning': 666}", "666"},
        {"{}", ""},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_str_eq(keep_text(choice_words(json(cases[i][0]))), cases[i][1]);
}

Test(stickers, the_limit_holds_over_a_sliding_window)
{
    const choice_rule rule = rule_with(2);
    const ndfc_value *sticker = keep(sticker_named("hi"));
    const ndfc_value *state = keep(choice_note(&rule, NULL, sticker, 5000));
    cr_expect_not(choice_is_spent(&rule, state, 5000));
    state = keep(choice_note(&rule, state, sticker, 5300));
    cr_expect(choice_is_spent(&rule, state, 5599));
    cr_expect_not(choice_is_spent(&rule, state, 5600));
    cr_expect_not(choice_is_spent(&rule, state, 1000), "the clock was set back");
    state = keep(choice_note(&rule, state, sticker, 5600));
    cr_expect(choice_is_spent(&rule, state, 5899));
    cr_expect_eq(ndfc_count(ndfc_get(state, "times")), 2);

    const choice_rule none = rule_with(0);
    cr_expect_not(choice_is_spent(&none, state, 5600));
}

Test(stickers, the_menu_of_thousands_is_short_and_starts_with_the_commonest)
{
    ndfc_value *stickers = ndfc_list();
    for (int i = 0; i < 5000; i++) {
        char *name = ndfc_format("%s/%c%c%c", i % 3 ? "glad" : "sad", 'a' + i / 676,
                                 'a' + i / 26 % 26, 'a' + i % 26);
        ndfc_push_take(stickers, sticker_named(keep_text(name)));
    }
    const ndfc_value *menu = keep(menu_of(keep(stickers), 60));
    cr_expect_eq(ndfc_count(menu), 60);
    cr_expect_eq(strncmp(joined(menu), "glad|sad|", 9), 0, "%s", joined(menu));
    cr_expect(strstr(joined(menu), "|a") && strstr(joined(menu), "|g"), "%s", joined(menu));
}

Test(stickers, tags_are_read_as_people_save_them)
{
    const char text[] = "\xef\xbb\xbfIMG_01.PNG: Good night, tired\r\n"
                        "\r\n"
                        "# a remark: no tag\r\n"
                        "002：开心，666\r\n"
                        "old\\b.gif = wave\r\n"
                        "c.gif\tshrug\tmeh\r\n"
                        "no separator\r\n"
                        "d.gif: \xbf\xaa\xd0\xc4\r\n"
                        "gone.png: lost\r\n"
                        "img_01.png: yawn";
    tags *tags = NULL;
    cr_expect_eq(tags_add(&tags, "Set/", text, strlen(text)), 7);
    cr_expect_str_eq(joined(tags_find(tags, "Set/img_01.png")), "good night|tired|yawn");
    cr_expect_str_eq(joined(tags_find(tags, "Set/002.JPG")), "开心|666");
    cr_expect_str_eq(joined(tags_find(tags, "Set/old/b.gif")), "wave");
    cr_expect_str_eq(joined(tags_find(tags, "Set/c.gif")), "shrug|meh");
    cr_expect_null(tags_find(tags, "Set/d.gif"));
    cr_expect_null(tags_find(tags, "c.gif"));
    cr_expect_str_eq(joined(keep(tags_finish_take(tags))), "set/gone.png");
}
