#include "fixtures.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/attention/exchange.h"
#include "plugins/attention/lull.h"
#include "plugins/words/words.h"

enum {
    MAX_LINES = 6
};

static const char settings[] = "{'exchange_minutes': 15, 'follow_messages': 3}";

/* A line is "SENDER|TEXT", and then perhaps "|" and more fields. They are 10 s apart, and Mia is
 * the bot. The last one is fresh. */
static const ndfc_value *gate_of(const char *const *lines)
{
    ndfc_value *history = ndfc_list();
    ndfc_value *unreads = ndfc_list();
    for (int i = 0; i < MAX_LINES && lines[i]; i++) {
        char *copy = ndfc_strdup(lines[i]);
        char *rest = copy;
        const char *sender = strsep(&rest, "|");
        const char *text = strsep(&rest, "|");
        bool is_bots = strcmp(sender, "Mia") == 0;
        ndfc_value *message =
            NDFC_MAP({"id", ndfc_textf("m%d", i)}, {"sender_id", ndfc_text(sender)},
                     {"sender_name", ndfc_text(sender)}, {"text", ndfc_text(text)},
                     {"time", ndfc_int(10 * (int64_t)i)}, {"from_bot", ndfc_bool(is_bots)});
        if (rest)
            ndfc_set_all(message, jsonf("{%s}", rest));
        ndfc_push_take(is_bots ? history : unreads, message);
        free(copy);
    }
    return keep(NDFC_MAP({"history", history}, {"unreads", unreads}, {"fresh", ndfc_int(1)}));
}

static room room_of(const ndfc_value *gate)
{
    return room_read(gate, keep(words_of_bot(ndfc_get(setup_of("attention", "en"), "bot"))));
}

typedef struct talk {
    standing expected;
    const char *lines[MAX_LINES];
} talk;

static void expect_standings(const talk *talks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        room room = room_of(gate_of(talks[i].lines));
        standing found = exchange_standing(&room, room.count - 1, json(settings));
        cr_expect_eq(found, talks[i].expected, "%s: %s", talks[i].lines[room.count - 1],
                     standing_explain(found));
        room_clear(&room);
    }
}

Test(attention, knows_the_bots_name_without_a_mention)
{
    const talk talks[] = {
        {STANDING_CALLS_BOT, {"ada|MIA, look"}},
        {STANDING_CALLS_BOT, {"ada|小回，在吗"}},
        {STANDING_CALLS_BOT, {"ada|＠小回 在吗"}},
        {STANDING_NAMES_BOT, {"ada|@小回在吗"}},
        {STANDING_NAMES_BOT, {"ada|问问小回吧"}},
        {STANDING_NAMES_BOT, {"bob|hi", "ada|bob: mia would know"}},
        {STANDING_NAMES_BOT, {"ada||'attachments': [{'kind': 'audio', 'text': 'hey Mia'}]"}},
        {STANDING_NAMES_BOT, {"Mia|hi|'sender_name': 'Sage'", "ada|ask sage then"}},
        {STANDING_MENTIONS_BOT, {"ada|so?|'reply_to': 'x', 'reply_to_bot': true"}},
        {STANDING_TO_OTHER, {"ada|@Mia_fan hi"}},
        {STANDING_TO_OTHER, {"ada|@小回的粉丝 早|'mentions': [{'id': '7'}]"}},
        {STANDING_OUTSIDE, {"ada|miami, here I come"}},
    };
    expect_standings(talks, NDFC_COUNT(talks));
}

Test(attention, knows_when_its_partner_speaks_to_someone_else)
{
    const char *const others[] = {
        "ada|Roberto42: try it",
        "ada|rob, try it",
        "ada|roberto try it",
        "ada|robreto42 try it",
        "ada|thanks roberto42!",
        "ada|!paste > roberto42",
        "ada|小王：你看",
        "ada|小王你看",
        "ada|谢谢小王。",
        "ada|@张三 你看",
        "ada|look|'mentions': [{'id': 'cy'}]",
        "ada|look|'reply_to': 'gone'",
        "ada|look|'quoted': {'sender_id': 'cy'}",
    };
    const char *const follow_ups[] = {
        "ada|ok, and then?",   "ada|error: no such file",
        "ada|robots are fine", "ada|https://a.example/",
        "ada|那然后呢",        "ada|I mean this|'reply_to': 'm3'",
    };
    talk talk = {STANDING_TO_OTHER,
                 {"Mia|reboot|'extra': {'at': 'ada'}", "Roberto42|hm", "小王|早", "ada|hm"}};
    for (size_t i = 0; i < NDFC_COUNT(others); i++) {
        talk.lines[4] = others[i];
        expect_standings(&talk, 1);
    }
    talk.expected = STANDING_IN_EXCHANGE;
    for (size_t i = 0; i < NDFC_COUNT(follow_ups); i++) {
        talk.lines[4] = follow_ups[i];
        expect_standings(&talk, 1);
    }
}

Test(attention, knows_a_chinese_nickname_by_its_parts_and_not_by_its_start)
{
    const talk talks[] = {
        {STANDING_TO_OTHER, {"ada|hm", "Mia|ada: yes", "老李(请假中)|早", "ada|老李，你看"}},
        {STANDING_TO_OTHER, {"ada|hm", "Mia|ada: yes", "23级-陈晨🌸|早", "ada|陈晨 你看"}},
        {STANDING_IN_EXCHANGE, {"ada|hm", "Mia|ada: yes", "其实我很懒|早", "ada|其实，不对"}},
        {STANDING_IN_EXCHANGE, {"ada|hm", "Mia|ada: yes", "那年夏天|早", "ada|那，然后呢"}},
    };
    expect_standings(talks, NDFC_COUNT(talks));
}

Test(attention, follows_an_exchange_from_its_start_to_its_end)
{
    const talk talks[] = {
        {STANDING_IN_EXCHANGE, {"ada|hi|'mentions_bot': true", "bob|hm", "ada|there?"}},
        {STANDING_IN_EXCHANGE, {"Mia|yes|'extra': {'to': {'sender_id': 'ada'}}", "ada|good"}},
        {STANDING_IN_EXCHANGE, {"Mia|yes|'extra': {'also_to': ['ada']}", "ada|good"}},
        {STANDING_IN_EXCHANGE, {"ada|help", "Mia|with what?", "ada|this|'time': 90000"}},
        {STANDING_IN_EXCHANGE, {"bobby|hm", "ada|hm", "Mia|ada: yes", "ada|bobby says no"}},
        {STANDING_OUTSIDE, {"ada|hm", "Mia|ada: yes", "bob|hm", "ada|good|'time': 1000"}},
        {STANDING_OUTSIDE, {"ada|hm", "Mia|ada: yes", "bob|nice day"}},
        {STANDING_TURNED_AWAY, {"ada|hm", "Mia|ada: yes", "bob|hm", "ada|bob: tea?", "ada|at 5"}},
        {STANDING_AFTER_BOT, {"Mia|good morning", "ada|hm", "bob|hm", "cy|is it?"}},
        {STANDING_OUTSIDE, {"Mia|good morning", "ada|hm", "bob|hm", "cy|hm", "di|is it?"}},
        {STANDING_OUTSIDE, {"Mia|good morning", "ada|hm|'time': 200"}},
        {STANDING_COMMAND, {"Mia|good morning", "ada|!weather"}},
        {STANDING_AFTER_COMMAND, {"ada|hm", "Mia|!paste > ada", "info|ada: use a pastebin"}},
    };
    expect_standings(talks, NDFC_COUNT(talks));
}

static bool is_open(const char *const *lines, const char *id, const char *judged, double since)
{
    room room = room_of(gate_of(lines));
    lull_words words = lull_words_of(ndfc_get(setup_of("attention", "en"), "phrases"));
    const ndfc_value *ids =
        keep(lull_open_questions(&room, &words, json(settings), json(judged), since));
    lull_words_clear(&words);
    room_clear(&room);
    return ndfc_holds_text(ids, id);
}

Test(attention, finds_the_questions_to_the_room_that_nobody_has_answered)
{
    const struct {
        const char *open; /* its id, or NULL if m0 and m1 are none */
        const char *lines[MAX_LINES];
    } cases[] = {
        {"m0", {"ada|is the shop open?"}},
        {"m0", {"ada|How do I mount it"}},
        {"m0", {"ada|今天开门吗～"}},
        {"m0", {"ada|这个怎么装"}},
        {"m0", {"ada|这个支持mac么"}},
        {NULL, {"ada|我也不知道呢"}},
        {"m0", {"ada|有没有人用过这个"}},
        {"m0", {"ada||'attachments': [{'kind': 'audio', 'text': '请问几点开门'}]"}},
        {"m0", {"ada|is the shop open?", "ada|the new one", "bob|lol", "cy|同问"}},
        {"m0", {"ada|is the shop open?", "bob|@cy lunch at one"}},
        {"m0", {"ada|今天开门吗[face: 疑问]", "bob|[face: 笑哭]"}},
        {"m0", {"ada|@all 晚上吃什么"}},
        {"m0", {"ada|几点关门", "bob|哈哈哈哈哈哈", "cy|我也不知道诶"}},
        {"m0", {"ada|几点关门", "bob|@1 同问|'reply_to': 'm0'"}},
        {"m0", {"ada|几点关门", "bob|今天食堂的饭真难吃", "cy|确实"}},
        {"m0", {"ada|is the shop open?", "bob|my cat just fell off the sofa"}},
        {NULL, {"ada|几点关门", "bob|平时都是晚上十点才关门"}},
        {NULL, {"ada|几点关门", "bob||'reply_to': 'm0', 'images': [{}]"}},
        {NULL, {"ada|when is the bakery open?", "bob|that bakery never closes"}},
        {"m1", {"ada|@bob hi", "ada|does anyone know a shop"}},
        {NULL, {"ada|@bob hi", "ada|is the shop open?"}},
        {NULL, {"ada|@bob is the shop open?"}},
        {NULL, {"ada|see https://a.example/?q=1"}},
        {NULL, {"ada|what?", "bob|真的吗？"}},
        {NULL, {"ada|!weather tomorrow?"}},
        {NULL, {"ada|is the shop open?", "bob|lol", "cy|until five"}},
        {NULL, {"ada|is the shop open?", "bob|@cy hi", "di|yes|'reply_to': 'm0'"}},
        {NULL, {"Mia|good morning", "ada|is the shop open?"}},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        const char *const *lines = cases[i].lines;
        if (cases[i].open)
            cr_expect(is_open(lines, cases[i].open, "[]", 0), "case %zu", i);
        else
            cr_expect(!is_open(lines, "m0", "[]", 0) && !is_open(lines, "m1", "[]", 0), "case %zu",
                      i);
    }
    cr_expect(!is_open(cases[0].lines, "m0", "['m0']", 0));
    cr_expect(!is_open(cases[0].lines, "m0", "[]", 1));
}

Test(attention, reads_a_bounded_part_of_a_flood)
{
    ndfc_buffer flood = {0};
    for (int i = 0; i < 300; i++)
        ndfc_buffer_add_text(&flood, "ﷺ字@");
    const ndfc_value *text = keep(ndfc_text_take(ndfc_buffer_finish(&flood)));
    ndfc_value *unreads = ndfc_list();
    for (int i = 0; i < ROOM_MAX_LINES + 50; i++)
        ndfc_push_take(unreads,
                       NDFC_MAP({"sender_id", ndfc_textf("%d", i)},
                                {"sender_name", ndfc_share(text)}, {"text", ndfc_share(text)}));
    room room = room_of(keep(NDFC_MAP({"unreads", unreads}, {"fresh", ndfc_int(1)})));
    cr_assert_eq(room.count, ROOM_MAX_LINES);
    cr_assert(room.lines[room.count - 1].is_fresh);
    room_clear(&room);
}
