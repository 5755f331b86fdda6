/* Seeded mixes of all that can happen to a conversation, with the promises checked at the end. */
#include "world.h"

#include "base/dice.h"
#include "store/sql.h"

TestSuite(mix, .fini = world_close);

enum {
    SEEDS = 24,
    MOVES = 40,
};

static struct {
    uint64_t dice;
    bool recalls;
    bool always_answers;
    bool fails_next_commit;
    int faults;
    int posts;
    int sends;
    int unsettled;
} mix;

static int roll(int sides)
{
    mix.dice = dice_mix(mix.dice, 1);
    return (int)(dice_roll(mix.dice) * sides);
}

static int fail_if_due(void *unused)
{
    (void)unused;
    bool fails = mix.fails_next_commit;
    mix.fails_next_commit = false;
    return fails;
}

static void note_settled(void *context, const ndfc_value *answer, const char *error,
                         const char *code)
{
    (void)context, (void)answer, (void)error, (void)code;
    mix.unsettled--;
}

static void open_mix(int seed)
{
    static const char *const slow[] = {"on_message_received", "on_media_recognize", "preprocess",
                                       "review_reply",        "on_message_sent",    "on_turn_end"};
    static const char *const answers[] = {
        "{'text': 'answer'}",
        "{'text': 'answer', 'delay_ms': 30}",
        "{'text': 'answer', 'delay_ms': 90}",
        "{'error': 'it is down'}",
        "{'calls': [{'name': 'pass_and_wait', 'args': {'seconds': 1}}]}",
        "{'calls': [{'name': 'stop_conversation', 'args': {'minutes': 0.01}}]}",
    };
    memset(&mix, 0, sizeof mix);
    mix.dice = (uint64_t)seed;
    mix.recalls = seed % 2;
    mix.always_answers = seed % 4 < 2;
    world_open(seed % 3 ? "[context]\nmax_unread = 3"
                        : "[context]\nmax_unread = 3\n[reply]\ndebounce_ms = 20");
    plugin_with("{'name': 'counter', 'state_version': 1, 'subscribe': ["
                " {'event': 'on_message_received', 'weight': 200},"
                " {'event': 'on_media_recognize', 'weight': 200},"
                " {'event': 'neo_default_chatter:preprocess', 'weight': 200},"
                " {'event': 'before_llm_request', 'weight': 200},"
                " {'event': 'review_reply', 'weight': 200},"
                " {'event': 'on_message_sent', 'weight': 200}]}",
                "{'decision': 'pass', 'counts': true, 'delay_ms': 3}", true);
    for (size_t i = 0; i < NDFC_COUNT(slow); i++)
        plugin(slow[i], keep_text(ndfc_format("{'decision': 'pass', 'delay_ms': %d}", roll(30))));
    plugin_with("{'name': 'adapter', 'platform': 't', 'idempotent': true}",
                "{'decision': 'success', 'delay_ms': 5}", false);
    for (int i = 0; i < 30; i++)
        model_will(answers[roll(mix.always_answers ? 3 : NDFC_COUNT(answers))]);
    sqlite3_commit_hook(world.store->database, fail_if_due, NULL);
}

static void try_to(const char *method, int message)
{
    is_answered(method, keep(NDFC_MAP({"stream_id", ndfc_text(GROUP)},
                                      {"message_id", ndfc_textf("m%d", message)})));
}

static void make_move(void)
{
    static const char *const kinds[] = {"{'images': [{}]}", "{'sender_id': 'u2'}", "{}", "{}"};
    int move = roll(20);
    if (move < 8) {
        until_accepted("post", posting(GROUP, "hello", kinds[move % NDFC_COUNT(kinds)]));
        mix.posts++;
    } else if (move < 11) {
        send_text("news");
        mix.sends++;
    } else if (move < 13 && mix.recalls) {
        try_to("recall", mix.posts - roll(3));
    } else if (move == 13) {
        try_to(roll(2) ? "resume" : "trigger", 1);
    } else if (move == 14) {
        world_restart(roll(50));
        mix.faults++;
    } else if (move == 15) {
        mix.fails_next_commit = true;
        mix.faults++;
    } else if (move == 16) {
        mix.unsettled++;
        chat_ask(world.chat, "settle", json("{'stream_id': 't:group'}"), note_settled, NULL);
    } else {
        pass_time(roll(3 * SECOND));
    }
    pass_time(roll(40));
}

static int64_t number(const char *sql)
{
    return sql_number(world.store, sql, NULL);
}

static void check_mix(int seed)
{
    int64_t replies = number("SELECT count(*) FROM replies");
    int64_t heard = count_of("", "on_message_received");
    int64_t reviews = count_of("", "review_reply");
    /* A review that was stored early stays, although the model may not answer when asked again. */
    int64_t lost_at_most = mix.always_answers ? 0 : mix.faults;
    const struct {
        const char *promise;
        bool holds;
    } promises[] = {
        {"every settle is answered", mix.unsettled == 0},
        {"every message is read",
         !number("SELECT count(*) FROM messages WHERE state IN ('new', 'unread')")},
        {"every job is done", !number("SELECT count(*) FROM jobs")},
        {"no early call is left", !number("SELECT count(early_calls) FROM conversations")},
        {"every reply is sent", !number("SELECT count(*) FROM replies WHERE state != 'sent'")},
        {"each send is one reply",
         number("SELECT count(*) FROM replies WHERE instr(body, CAST('news' AS BLOB)) AND"
                " instr(body, CAST('scripted' AS BLOB))") == mix.sends},
        {"each message counts once", mix.recalls ? heard <= mix.posts : heard == mix.posts},
        {"each review counts once", reviews >= replies && reviews <= replies + lost_at_most},
        {"each delivery counts once", count_of("", "on_message_sent") == replies},
    };
    for (size_t i = 0; i < NDFC_COUNT(promises); i++)
        cr_assert(promises[i].holds, "with seed %d, not true: %s", seed, promises[i].promise);
}

Test(mix, nothing_is_lost_doubled_or_stuck)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        if (world.chat)
            world_close();
        open_mix(seed);
        for (int i = 0; i < MOVES; i++)
            make_move();
        mix.fails_next_commit = false;
        pass_time(60 * MINUTE);
        check_mix(seed);
    }
}
