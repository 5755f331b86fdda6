#include "fixtures.h"

#include "plugins/alive/impressions.h"
#include "plugins/alive/memory.h"

static impressions *rules;

static void begin(void)
{
    const ndfc_value *setup = setup_of("alive", "en");
    ndfc_error error;
    rules = impressions_new(ndfc_get(setup, "phrases"), ndfc_get(setup, "bot"), &error);
    cr_assert_not_null(rules, "%s", error.text);
}

static void end(void)
{
    impressions_free(rules);
}

TestSuite(impressions, .init = begin, .fini = end);

static const ndfc_value *after(const ndfc_value *memory, const char *message)
{
    return keep(memory_add(
        memory, keep(impressions_find(rules, message, keep_text(ndfc_text_fold(message))))));
}

static const char *written(const ndfc_value *memory)
{
    ndfc_buffer text = {0};
    for (size_t i = 0; i < ndfc_count(memory); i++) {
        ndfc_buffer_join(&text, "; ", ndfc_get_text(ndfc_at(memory, i), "kind"));
        ndfc_buffer_join(&text, " ", ndfc_get_text(ndfc_at(memory, i), "text"));
    }
    return keep_text(ndfc_buffer_finish(&text));
}

Test(impressions, keep_their_sense)
{
    const char *const cases[][2] = {
        {"我讨厌香菜", "dislikes 香菜"},
        {"我叫小明，你呢？", "name 小明"},
        {"我叫 Ada", "name Ada"},
        {"我叫小明 我喜欢猫", "name 小明; likes 猫"},
        {"对了我真的超喜欢喝咖啡啦～", "likes 喝咖啡"},
        {"我喜欢猫但是我最讨厌狗了。", "likes 猫; dislikes 狗"},
        {"@Mia 我在图书馆上班", "works 图书馆"},
        {"小回我现在在北京大学读书😀", "studies 北京大学"},
        {"叫我阿花就好", "name 阿花"},
        {"Hi, my name is Ada Lovelace.", "name Ada Lovelace"},
        {"I really like green tea and I HATE coriander!", "likes green tea; dislikes coriander"},
        {"I love cats and dogs too :)", "likes cats and dogs"},
        {"I can’t stand Node.js because it is slow", "dislikes Node.js"},
        {"btw i work at Acme, do you know it?", "works Acme"},
        {"I'm studying at MIT\nI like snow", "studies MIT; likes snow"},
        {"I like tattoo", "likes tattoo"},
        {"I like butter", "likes butter"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_str_eq(written(after(NULL, cases[i][0])), cases[i][1]);
}

Test(impressions, questions_denials_and_hearsay_give_none)
{
    const char *const texts[] = {
        "我叫什么？",
        "我叫什么",
        "我叫啥名字",
        "我叫小明吗",
        "你知道我叫什么吗",
        "我不喜欢猫",
        "我不太喜欢猫",
        "我不讨厌香菜",
        "我喜欢猫？",
        "我喜欢猫还是狗",
        "我喜欢猫才怪",
        "我喜欢你",
        "我喜欢的人走了",
        "我叫了外卖",
        "我叫你别动",
        "我叫室友帮我带饭",
        "我在等他上班",
        "我喜欢猫，对吗？",
        "I like cats, don't I?",
        "I hate to ask but is it down",
        "I study at night",
        "我在上班",
        "我在哪上班",
        "我不在银行上班",
        "他说我喜欢猫",
        "他说：“算了，我喜欢猫。”",
        "如果我喜欢猫",
        "我喜欢",
        "我喜欢啊",
        "What is my name?",
        "my name is what",
        "Do I like cats?",
        "I like cats?",
        "I like cats?!",
        "I don't like cats",
        "I do not hate cats",
        "I like it",
        "I like nothing",
        "I liked cats",
        "I love you",
        "I like how you did that",
        "My name is not Bob",
        "I work at",
        "",
        "She said \"well, I like cats\"",
        "> Hi. I like cats\nwho wrote that",
        "I like to go on at such length that nobody would call it a fact about me",
    };
    for (size_t i = 0; i < NDFC_COUNT(texts); i++)
        cr_expect_str_eq(written(after(NULL, texts[i])), "", "%s", texts[i]);
}

Test(impressions, a_later_word_replaces_an_earlier_one)
{
    const ndfc_value *memory = after(NULL, "My name is Al. I like Tea. I like jam. I work at Acme");
    memory = after(memory, "I hate tea. My name is Bo. I like jam. I work at Zed");
    cr_assert_str_eq(written(memory), "dislikes tea; name Bo; likes jam; works Zed");
    memory = after(memory, "I don't like jam anymore. I don't like tea. 我不在Zed上班了");
    cr_assert_str_eq(written(memory), "dislikes tea; name Bo");
}

Test(impressions, eight_are_kept_and_the_name_is_the_last_to_go)
{
    const ndfc_value *memory = after(NULL, "我叫小明");
    for (int i = 1; i <= 12; i++)
        memory = after(memory, keep_text(ndfc_format("I like %d", i)));
    cr_assert_str_eq(written(memory),
                     "name 小明; likes 6; likes 7; likes 8; likes 9; likes 10; likes 11; likes 12");
    cr_assert_str_eq(written(keep(memory_latest(memory, 5))),
                     "name 小明; likes 9; likes 10; likes 11; likes 12");
    cr_assert_str_eq(written(keep(memory_latest(memory, 0))), "");
}

Test(impressions, an_operator_may_write_any_form_or_none)
{
    const ndfc_value *phrases = json("{'de': {'says_likes': 'ich mag (sehr) *，* [+1], ohne'}}");
    impressions_free(rules);
    rules = impressions_new(phrases, NULL, NULL);
    cr_assert_not_null(rules);
    cr_assert_str_eq(written(after(NULL, "Ich mag (sehr) Käse. Tee [+1]. ohne. I like jam")),
                     "likes Käse; likes Tee");
}
