/* Seeded mixes of commands, jobs, resets, mutes, crashes and erasures. */
#include "erasing.h"

#include "base/dice.h"
#include "store/sql.h"

TestSuite(erasure_mix, .fini = world_close);

enum {
    SEEDS = 16,
    MOVES = 30,
};

#define IN_GROUP "{'stream_id': 't:group'}"

static struct {
    uint64_t dice;
    int posts;    /* of Bo's */
    int commands; /* of Bo's */
    int jobs;     /* of Bo's */
} mix;

static int roll(int sides)
{
    mix.dice = dice_mix(mix.dice, 1);
    return (int)(dice_roll(mix.dice) * sides);
}

static const char *slowly(const char *fields)
{
    return keep_text(ndfc_format("{'decision': 'success', 'delay_ms': %d%s}", roll(60), fields));
}

/* Whatever the plugin `hers` says is for Ada, and whatever `counter` says is for Bo. */
static void join_plugins(void)
{
    plugin_with("{'name': 'hers', 'state_version': 1, 'commands': [{'name': 'hers'}]}",
                slowly(", 'set': {'reply': 'secret'}, 'state': {'u1': 'secret'}"), false);
    plugin_with("{'name': 'counter', 'state_version': 1, 'lasting_state': true,"
                " 'commands': [{'name': 'his'}]}",
                slowly(", 'set': {'reply': 'for Bo'}, 'counts': true"), false);
}

static void open_mix(int seed)
{
    static const char *const slow[] = {"on_message_received", "preprocess", "review_reply",
                                       "on_message_sent", "on_erase"};
    memset(&mix, 0, sizeof mix);
    mix.dice = (uint64_t)seed;
    world_open("[limits]\ncommands_per_minute = 0");
    join_plugins();
    for (size_t i = 0; i < NDFC_COUNT(slow); i++)
        plugin(slow[i], keep_text(ndfc_format("{'decision': 'pass', 'delay_ms': %d}", roll(20))));
    plugin_with("{'name': 'adapter', 'platform': 't', 'idempotent': true}", slowly(""), false);
    for (int i = 0; i < 30; i++)
        model_will(roll(5) ? "{'text': 'answer', 'delay_ms': 30}" : "{'error': 'down'}");
}

static void schedule(const char *plugin, const char *sender, int number)
{
    double at = (double)(clock_now_ms(world.clock) + roll(200)) / SECOND;
    until_accepted("schedule",
                   keep(NDFC_MAP({"name", ndfc_text(plugin)}, {"key", ndfc_textf("%d", number)},
                                 {"stream_id", ndfc_text(GROUP)}, {"at", ndfc_float(at)},
                                 {"sender_id", ndfc_text(sender)})));
}

static void move_ada(void)
{
    int move = roll(5);
    if (move < 3)
        until_accepted("post",
                       posting(roll(4) ? GROUP : PRIVATE, move ? "secret" : "/hers secret", NULL));
    else if (move == 3)
        schedule("hers", "u1", roll(3));
    else
        until_accepted("send", json("{'stream_id': 't:group', 'text': 'secret', 'at': 'u1'}"));
}

static void move_others(void)
{
    int move = roll(14);
    if (move < 3) {
        until_accepted(
            "post",
            posting(GROUP, "of Bo", "{'sender_id': 'u2', 'sender_name': 'Bo', 'reply_to': 'm1'}"));
        mix.posts++;
    } else if (move < 6) {
        until_accepted("post", posting(GROUP, "/his", BO));
        mix.commands++;
    } else if (move < 8) {
        schedule("counter", "u2", mix.jobs++);
    } else if (move == 8) {
        is_answered("reset", json(IN_GROUP));
    } else if (move == 9) {
        is_answered("mute", json("{'stream_id': 't:group', 'seconds': 0.05}"));
    } else if (move == 10) {
        world_restart(roll(50));
    } else if (move == 11) {
        fail_commit_after(0);
    } else if (move == 12) {
        ask_later(0, "erase", "{'platform': 't', 'sender_id': 'u3'}");
    } else {
        join_plugins();
    }
}

static int64_t number(const char *sql)
{
    return sql_number(world.store, sql, NULL);
}

static int64_t messages_holding(const char *words)
{
    return sql_number(world.store,
                      "SELECT count(*) FROM messages WHERE instr(body, CAST(? AS BLOB))",
                      WITH(TEXT(words)));
}

static void check_mix(int seed)
{
    int64_t ran = count_of("u2", "call_command");
    const struct {
        const char *promise;
        bool holds;
    } promises[] = {
        {"every erasure ends", !number("SELECT count(*) FROM erasures")},
        {"every plugin is told", !number("SELECT count(*) FROM untold")},
        {"every message is read",
         !number("SELECT count(*) FROM messages WHERE state IN ('new', 'unread')")},
        {"every job is done", !number("SELECT count(*) FROM jobs")},
        {"every timer has fired", !number("SELECT count(*) FROM timers")},
        {"no reply is left", !number("SELECT 1 FROM replies WHERE state IN ('queued', 'sending')")},
        {"Bo's messages stay", messages_holding("of Bo") == mix.posts},
        {"each of his timers counts once", count_of("u2", "on_timer") == mix.jobs},
        {"none of his commands counts twice", ran <= mix.commands},
        {"each of those has one reply", messages_holding("for Bo") == mix.jobs + ran},
    };
    for (size_t i = 0; i < NDFC_COUNT(promises); i++)
        cr_assert(promises[i].holds, "with seed %d, not true: %s", seed, promises[i].promise);
    assert_gone();
}

/* The answer may be lost in a crash, so this asks until the request is in the store. */
static void begin_erasure(void)
{
    while (!number("SELECT 1 FROM erasures WHERE sender = 'u1'")) {
        ask_later(0, "erase", ADA);
        pass_time(0);
    }
}

Test(erasure_mix, nothing_of_theirs_is_left_and_nothing_of_anothers_is_lost)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        world_close();
        open_mix(seed);
        until_accepted("post", posting(GROUP, "secret", NULL));
        for (int i = 0; i < MOVES; i++) {
            (roll(2) ? move_ada : move_others)();
            pass_time(roll(40));
        }
        begin_erasure();
        for (int i = 0; i < MOVES / 2; i++) {
            move_others();
            pass_time(roll(8));
        }
        stop_failing_commits();
        pass_time(60 * MINUTE);
        check_mix(seed);
    }
}
