/* A group's messages, a line of SENDER|TEXT for each, as the attention plugin reads them. */
#include "fuzz.h"
#include "plugins/attention/exchange.h"
#include "plugins/attention/lull.h"

/* Mia is the bot. */
static ndfc_value *gate_of(char *lines)
{
    ndfc_value *history = ndfc_list();
    ndfc_value *unreads = ndfc_list();
    int64_t number = 0;
    for (char *line; (line = strsep(&lines, "\n")); number++) {
        const char *sender = strsep(&line, "|");
        bool is_bots = strcmp(sender, "Mia") == 0;
        ndfc_push_take(is_bots ? history : unreads,
                       NDFC_MAP({"id", ndfc_textf("m%d", (int)number)},
                                {"sender_id", ndfc_text(sender)},
                                {"sender_name", ndfc_text(sender)}, {"text", ndfc_text(line)},
                                {"time", ndfc_int(10 * number)}, {"from_bot", ndfc_bool(is_bots)}));
    }
    return NDFC_MAP({"history", history}, {"unreads", unreads}, {"fresh", ndfc_int(1)});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    ndfc_value *gate = gate_of(text);
    ndfc_value *names = NDFC_LIST(ndfc_text("mia"), ndfc_text("小回"), ndfc_text("mia the bot"));
    ndfc_value *config = ndfc_json("{\"exchange_minutes\": 15, \"follow_messages\": 3}");
    ndfc_value *phrases = ndfc_json("{\"en\": {\"to_room\": \"anyone\", \"asks\": \"怎么\","
                                    " \"asks_first\": \"how\", \"asks_last\": \"吗\","
                                    " \"reactions\": \"lol\"}}");
    lull_words words = lull_words_of(phrases);

    room room = room_read(gate, names);
    for (size_t i = 0; i < room.count; i++)
        REQUIRE(*standing_explain(exchange_standing(&room, i, config)));
    ndfc_value *open = lull_open_questions(&room, &words, config, NULL, 0);
    ndfc_value *again = lull_open_questions(&room, &words, config, open, 0);
    REQUIRE(!ndfc_count(again));

    ndfc_free(again);
    ndfc_free(open);
    room_clear(&room);
    lull_words_clear(&words);
    ndfc_free(phrases);
    ndfc_free(config);
    ndfc_free(names);
    ndfc_free(gate);
    free(text);
    return 0;
}
