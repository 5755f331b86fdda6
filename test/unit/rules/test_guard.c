#include "fixtures.h"

#include <string.h>

#include "plugins/guard/blacklist.h"
#include "plugins/guard/limits.h"
#include "plugins/guard/thread.h"

static const ndfc_value *settings(void)
{
    return json("{'auto_reply': true, 'max_rounds': 10, 'max_group_rounds': 30,"
                "'long_pause_minutes': 10, 'exempt_senders': ['qq:owner']}");
}

Test(guard, the_blacklist_matches_ids_names_and_patterns)
{
    blacklist *list = blacklist_new(
        json("['42', 'qq:7', 'irc:8', 'Spam King', 'regex:^ad[0-9]{2,3}$', 'REGEX: 代购']"), NULL);
    const char *const cases[][3] = {
        {"42", "Ada", "42"},
        {"7", "Ada", "qq:7"},
        {"1", "ＳＰＡＭ king ", "Spam King"},
        {"AD123", "", "regex:^ad[0-9]{2,3}$"},
        {"1", "海外代购小王", "REGEX: 代购"},
        {"420", "Ada", ""},
        {"8", "Spam Kingdom", ""},
        {"ad1", "", ""},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        const char *entry = blacklist_match(
            list, "qq",
            jsonf("{'sender_id': '%s', 'sender_name': '%s'}", cases[i][0], cases[i][1]));
        cr_expect_str_eq(entry ? entry : "", cases[i][2]);
    }
    blacklist_free(list);
}

Test(guard, a_bad_pattern_is_named)
{
    ndfc_error error;
    cr_assert_null(blacklist_new(json("['ok', 'regex:(spam']"), &error));
    cr_assert(strstr(error.text, "\"regex:(spam\" cannot be used: missing closing parenthesis"));
    cr_assert_null(blacklist_new(json("['regex:']"), &error));
    cr_assert(strstr(error.text, "the pattern is empty"));
}

Test(guard, a_name_that_exhausts_a_pattern_is_held_to_match)
{
    blacklist *list = blacklist_new(json("['regex:^(a+)+$']"), NULL);
    cr_assert(blacklist_match(
        list, "qq", json("{'sender_name': 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!'}")));
    blacklist_free(list);
}

Test(guard, a_comment_that_is_not_for_the_bot_needs_a_wake_word)
{
    const struct {
        bool auto_reply;
        const char *page;
        const char *message;
        const char *reason;
    } cases[] = {
        {true, "null", "", NULL},
        {true, "{'title': 'x'}", "'reply_to': 'c1', 'reply_to_bot': true,", NULL},
        {false, "null", "", "auto_reply is off"},
        {true, "{'enabled': false}", "", "disabled on this page"},
        {true, "{'enabled': true}", "'reply_to': 'c1',", "replies to someone else"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        const ndfc_value *config =
            jsonf("{'auto_reply': %s}", cases[i].auto_reply ? "true" : "false");
        const char *reason = thread_ignores(config, jsonf("{'page': %s, 'message': {%s 'id': 'm'}}",
                                                          cases[i].page, cases[i].message));
        cr_expect(cases[i].reason ? reason && strstr(reason, cases[i].reason) : !reason, "%zu", i);
        cr_expect_null(
            thread_ignores(config, jsonf("{'page': %s, 'message': {%s 'extra': {'woke': 'a'}}}",
                                         cases[i].page, cases[i].message)));
    }
}

static const ndfc_value *state;
static double now;

/* `sender` writes `count` times, `gap` seconds apart. Each answer is two replies. */
static int answers(const char *chat_type, const char *sender, int count, double gap)
{
    int answered = 0;
    for (int i = 0; i < count; i++) {
        now += gap;
        const ndfc_value *params = jsonf(
            "{'platform': 'qq', 'chat_type': '%s', 'now': %f, 'latest': [{'sender_id': '%s'}]}",
            chat_type, now, sender);
        state = keep(thread_update(settings(), state, params));
        if (keep(thread_refuses(settings(), state, params)))
            continue;
        const ndfc_value *reply = jsonf("{'now': %f, 'sender_id': '%s'}", now, sender);
        state = keep(thread_answer(keep(thread_answer(state, reply)), reply));
        answered++;
    }
    return answered;
}

Test(guard, a_thread_gets_ten_rounds_whoever_writes_and_whenever)
{
    cr_assert_eq(answers("comment", "ada", 6, 1), 6);
    cr_assert_eq(answers("comment", "bo", 6, 86400), 4);
}

Test(guard, two_bots_stop_at_thirty_rounds_quickly_or_once_a_minute)
{
    cr_assert_eq(answers("group", "quick", 100, 0.1), 30);
    cr_assert_eq(answers("group", "slow", 100, 60), 30);
}

Test(guard, another_speaker_or_a_long_pause_starts_the_rounds_afresh)
{
    cr_assert_eq(answers("group", "other", 31, 1), 30);
    cr_assert_eq(answers("group", "ada", 1, 1), 1);
    cr_assert_eq(answers("group", "other", 31, 1), 30);
    cr_assert_eq(answers("group", "other", 1, 599), 0);
    cr_assert_eq(answers("group", "other", 1, 600), 1);
}

Test(guard, talk_that_gets_no_answer_leaves_the_state_as_it_is)
{
    const char *gate = "{'chat_type': 'group', 'now': %d, 'latest': [{'sender_id': '%s'}]}";
    cr_assert_eq(answers("group", "ada", 2, 1), 2);
    const ndfc_value *first = keep(thread_update(settings(), state, jsonf(gate, 3, "bo")));
    cr_assert(ndfc_equal(keep(thread_update(settings(), first, jsonf(gate, 4, "cy"))), first));
}

Test(guard, listed_senders_and_private_chats_have_no_round_limit)
{
    cr_assert_eq(answers("group", "owner", 40, 1), 40);
    cr_assert_eq(answers("private", "ada", 40, 1), 40);
}

static guard_settings everywhere(const char *settings)
{
    return (guard_settings){json(settings), json(settings)};
}

Test(guard, small_talk_takes_its_hourly_place_only_with_a_reply)
{
    guard_settings config = everywhere("{'hourly_limit': 10}");
    const char *gate = "{'stream_id': 'qq:1', 'chat_type': 'group', 'unreads': [{'id': 'a'}%s]}";
    const ndfc_value *talk = jsonf(gate, "");
    const ndfc_value *mention = jsonf(gate, ", {'id': 'b', 'mentions_bot': true}");

    cr_assert_eq(ndfc_get_int(ndfc_last(keep(limits_at_gate(config, talk))), "amount"), 0);
    cr_assert_null(limits_uncounted(config, mention));
    const ndfc_value *at_gate = keep(limits_at_gate(config, mention));
    cr_assert_eq(ndfc_get_int(ndfc_last(at_gate), "amount"), 1);
    cr_assert_eq(ndfc_get_int(ndfc_last(at_gate), "window_seconds"), 3600);
    cr_assert(ndfc_equal(keep(limits_at_reply(config, talk, keep(limits_uncounted(config, talk)))),
                         at_gate));
}

Test(guard, tokens_go_to_the_counters_that_the_gate_reads)
{
    guard_settings config = everywhere(
        "{'daily_tokens': 900, 'daily_tokens_per_sender': 90, 'daily_tokens_per_conversation': 9}");
    const ndfc_value *params = json("{'stream_id': 'qq:1', 'platform': 'qq', 'sender_id': 'ada', "
                                    "'usage': {'total_tokens': 7}}");
    const ndfc_value *spent = keep(budgets_spend(config, params));
    const ndfc_value *read = keep(limits_at_gate(config, params));
    cr_assert_eq(ndfc_count(spent), 3);
    for (size_t i = 0; i < 3; i++) {
        cr_expect(ndfc_is(ndfc_at(spent, i), "key", ndfc_get_text(ndfc_at(read, i), "key")));
        cr_expect_eq(ndfc_get_int(ndfc_at(spent, i), "amount"), 7);
        cr_expect_eq(ndfc_get_int(ndfc_at(spent, i), "window_seconds"), 86400);
    }
    const ndfc_value *nobody = json("{'stream_id': 'qq:1', 'usage': {'total_tokens': 7}}");
    cr_assert_eq(ndfc_count(keep(budgets_spend(config, nobody))), 2);
}

static const ndfc_value *call_costing(const char *cost)
{
    return jsonf("{'stream_id': 'qq:1', 'platform': 'qq', 'task': 'actor', 'cost': %s}", cost);
}

Test(guard, money_is_counted_in_millionths_and_never_as_nothing)
{
    guard_settings config = everywhere("{'daily_cost': 0.07}");
    const char *const costs[] = {"0.0215", "1e-9", "25000"};
    const int64_t amounts[] = {21500, 1, 25000000000};
    for (size_t i = 0; i < NDFC_COUNT(costs); i++) {
        const ndfc_value *spent = keep(budgets_spend(config, call_costing(costs[i])));
        cr_assert_eq(ndfc_count(spent), 1);
        cr_expect_eq(ndfc_get_int(ndfc_last(spent), "amount"), amounts[i]);
    }
    const ndfc_value *checked = keep(budgets_check(config, call_costing("0")));
    cr_expect_eq(ndfc_get_int(ndfc_last(checked), "limit"), 70000);
    const ndfc_value *unpriced = keep(budgets_spend(config, call_costing("null")));
    cr_expect(ndfc_is(ndfc_last(unpriced), "key", "guard:unpriced:actor"));
}

Test(guard, a_chat_has_its_own_budget_beside_the_overall_one_or_is_free_of_both)
{
    const ndfc_value *params = call_costing("1");
    guard_settings stricter = {json("{'daily_cost': 9}"), json("{'daily_cost': 2}")};
    const ndfc_value *checked = keep(budgets_check(stricter, params));
    cr_assert_eq(ndfc_count(checked), 2);
    cr_expect(ndfc_is(ndfc_at(checked, 0), "key", "guard:daily_cost:qq:qq:1"));
    cr_expect_eq(ndfc_get_int(ndfc_at(checked, 0), "limit"), 2000000);
    cr_expect_eq(ndfc_get_int(ndfc_at(checked, 1), "limit"), 9000000);

    guard_settings exempt = {stricter.own, json("{'daily_cost': 0}")};
    cr_expect_eq(ndfc_count(keep(budgets_check(exempt, params))), 0);
    cr_expect(ndfc_is(ndfc_last(keep(budgets_spend(exempt, params))), "key", "guard:daily_cost::"));
}

Test(guard, a_budget_stays_in_trouble_until_it_is_well_below_the_warning)
{
    guard_settings config = everywhere("{'daily_tokens': 1000, 'warn_percent': 80, "
                                       "'cheaper_task': 'small', 'cheaper_percent': 90}");
    const ndfc_value *budget =
        ndfc_get(ndfc_last(keep(budgets_check(config, call_costing("0")))), "budget");
    cr_expect_null(budget_mark(budget, 799, false));
    cr_expect(ndfc_is(budget_mark(budget, 800, false), "state", "nearly"));
    cr_expect(ndfc_is(budget_mark(budget, 900, true), "state", "cheaper"));
    cr_expect(ndfc_is(budget_mark(budget, 1000, true), "state", "spent"));
    cr_expect(ndfc_is(budget_mark(budget, 750, true), "state", "nearly"));
    cr_expect_null(budget_mark(budget, 700, true));
}
