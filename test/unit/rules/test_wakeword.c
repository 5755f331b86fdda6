#include "fixtures.h"

#include "plugins/wakeword/follow.h"
#include "plugins/wakeword/wake.h"

static wake_words *words;

static void begin(void)
{
    words =
        wake_words_new(json("[{'id': 'short', 'wake_word': '小回'},"
                            "{'id': 'hui', 'wake_word': '小回小回'},"
                            "{'id': 'bot', 'wake_word': 'Bot'},"
                            "{'id': 'ask', 'wake_word': '/ask'},"
                            "{'id': 'street', 'wake_word': 'hey straße'},"
                            "{'id': 'off', 'wake_word': ''}, {'id': 'blank', 'wake_word': ' '}]"),
                       "Tin Can", NULL);
}

static void end(void)
{
    wake_words_free(words);
}

TestSuite(wakeword, .init = begin, .fini = end);

Test(wakeword, wakes_its_persona_and_is_removed)
{
    const char *const cases[][3] = {
        {"小回小回你好", "hui", "你好"},
        {"小回你好", "short", "你好"},
        {"小回小回，今天呢？", "hui", "今天呢？"},
        {"　 BOT, What Time?", "bot", "What Time?"},
        {"ｂｏｔ　Ｈｉ", "bot", "Ｈｉ"},
        {"bot你好", "bot", "你好"},
        {"bot -5 plus .5?", "bot", "-5 plus .5?"},
        {"bot - go on", "bot", "go on"},
        {"/ask why", "ask", "why"},
        {"HEY STRASSE wo?", "street", "wo?"},
        {"**bot** hi", "bot", "hi"},
        {"**bot hi**", "bot", "**hi**"},
        {"<p>小回小回你好</p>", "hui", "<p>你好</p>"},
        {"@Ada bot hi", "bot", "@Ada hi"},
        {"@Tin Can 小回小回你好", "hui", "@Tin Can 你好"},
        {"> it rains\n> a lot\n\nbot is that so?", "bot", "> it rains\n> a lot\n\nis that so?"},
        {"[CQ:reply,id=7][CQ:at,qq=1] 小回小回你好", "hui", "[CQ:reply,id=7][CQ:at,qq=1] 你好"},
        {"<blockquote>雨</blockquote>小回真的？", "short", "<blockquote>雨</blockquote>真的？"},
        {"「阿明：下雨了」\n- - - - -\n小回真的？", "short", "「阿明：下雨了」\n- - - - -\n真的？"},
        {"小回小回", "hui", "Hello!"},
        {"bot?!", "bot", "Hello!"},
        {"<p>bot</p>", "bot", "<p>Hello!</p>"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        const ndfc_value *woken = keep(wake_message(words, message_saying(cases[i][0]), "Hello!"));
        cr_expect_str_eq(ndfc_get_text(ndfc_get(woken, "extra"), "woke"), cases[i][1], "%s",
                         cases[i][0]);
        cr_expect_str_eq(ndfc_get_text(woken, "text"), cases[i][2]);
    }
}

Test(wakeword, wakes_only_whole_and_at_the_start)
{
    const char *const texts[] = {"bottle",
                                 "bot's broken",
                                 "bot-like",
                                 "bot.example.org",
                                 "robot hi",
                                 "hi bot",
                                 "你好小回小回",
                                 "@小回的粉丝 你好",
                                 "> bot said so\nreally?",
                                 "> bot said so",
                                 "<blockquote>小回你好</blockquote>同问",
                                 "",
                                 " "};
    for (size_t i = 0; i < NDFC_COUNT(texts); i++)
        cr_expect_null(keep(wake_message(words, message_saying(texts[i]), "")), "%s", texts[i]);
}

Test(wakeword, keeps_the_rest_of_the_message_and_greets_no_picture)
{
    const ndfc_value *message = json("{'text': 'bot', 'images': [{'ref': 1}], 'extra': {'a': 1}}");
    cr_assert(ndfc_equal(keep(wake_message(words, message, "Hello!")),
                         json("{'text': '', 'mentions_bot': true, 'images': [{'ref': 1}], 'extra': "
                              "{'a': 1, 'woke': 'bot'}}")));
}

Test(wakeword, two_personas_cannot_share_a_word)
{
    ndfc_error error;
    cr_assert_null(wake_words_new(
        json("[{'id': 'a', 'wake_word': 'Bot'}, {'id': 'b', 'wake_word': 'ＢＯＴ'}]"), "", &error));
    cr_assert_str_eq(error.text, "[persona.a] and [persona.b] have the same wake_word, \"bot\"");
}

Test(wakeword, a_follow_up_stays_with_the_persona)
{
    const struct {
        const char *chat_type;
        int now;
        const char *unreads;
        const char *persona;
        bool woken;
    } cases[] = {
        {"comment", 999999, "{'sender_id': 'bo'}", "hui"},
        {"private", 599, "{'sender_id': 'ada'}", "hui"},
        {"private", 600, "{'sender_id': 'ada'}", ""},
        {"group", 60, "{'sender_id': 'ada'}", "hui"},
        {"group", 60, "{'sender_id': 'bo'}", ""},
        {"group", 9999, "{'sender_id': 'bo', 'reply_to': 'by Hui'}", "hui"},
        {"group", 60, "{'sender_id': 'ada', 'reply_to': 'by Mia'}", "default"},
        {"group", 60, "{'sender_id': 'bo', 'reply_to': 'by a namesake'}", ""},
        {"comment", 60, "{'extra': {'woke': 'ask'}}, {'extra': {'woke': 'bot'}}, {}", "bot", true},
    };
    const ndfc_value *personas =
        json("[{'id': 'hui', 'name': 'Hui'}, {'id': 'default', 'name': 'Mia'}]");
    const char *history = "[{'id': 'by Hui', 'from_bot': true, 'sender_name': 'Hui'},"
                          "{'id': 'by Mia', 'from_bot': true, 'sender_name': 'Mia'},"
                          "{'id': 'by a namesake', 'sender_name': 'Hui'}]";
    const ndfc_value *state = keep(follow_state(&(follow){"hui", "ada"}, 0));
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        const ndfc_value *gate =
            jsonf("{'chat_type': '%s', 'now': %d, 'unreads': [%s], 'history': %s}",
                  cases[i].chat_type, cases[i].now, cases[i].unreads, history);
        follow follow = follow_decide(personas, state, gate, 10);
        cr_expect_str_eq(follow.persona, cases[i].persona, "case %zu", i);
        cr_expect_eq(follow.woken, cases[i].woken, "case %zu", i);
    }
}

Test(wakeword, a_mention_that_the_adapter_lists_is_passed_over)
{
    const char *message = "{'text': 'Bot Builder %s', 'extra': {'mentioned': ['Bot Builder']}}";
    cr_expect_null(keep(wake_message(words, jsonf(message, "hi"), "")));
    cr_expect_str_eq(ndfc_get_text(keep(wake_message(words, jsonf(message, "bot hi"), "")), "text"),
                     "Bot Builder hi");
}
