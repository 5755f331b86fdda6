/* What an owner is told and when, on a clock that the test moves. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <criterion/criterion.h>
#include <ndfc/text.h>

#include "plugins/alerts/ledger.h"
#include "plugins/alerts/wording.h"
#include "test/unit/rules/fixtures.h"

enum {
    START = 1700000000,
    MINUTE = 60,
    HOUR = 60 * MINUTE,
};

static const ndfc_value *config;
static ledger *book;
static double now;
static bool is_reachable;
static ndfc_buffer heard; /* "SECONDS STATE NEWS" for each item, with commas between */
static int messages;

static void set_up(void)
{
    config = json("{'grace_seconds': 30, 'repeat_minutes': 10, 'hourly_limit': 12, "
                  "'ignore': ['replies', 'plugin:down']}");
    now = START;
    is_reachable = true;
    book = ledger_new(config, NULL, now);
}

static void tear_down(void)
{
    ledger_free(book);
    free(heard.data);
}

TestSuite(alerts, .init = set_up, .fini = tear_down);

static void hear(void)
{
    ndfc_value *news = ledger_take_news(book, is_reachable, now);
    messages += ndfc_count(news) > 0;
    for (size_t i = 0; i < ndfc_count(news); i++) {
        const ndfc_value *item = ndfc_at(news, i);
        ndfc_buffer_printf(&heard, "%s%.0f %s %s", heard.size ? ", " : "", now - START,
                           ndfc_get_text(ndfc_get(item, "trouble"), "state"),
                           ndfc_get_text(item, "news"));
    }
    ndfc_free(news);
}

/* Wakes only when the ledger asks for it, as the plugin does. */
static void pass(double seconds)
{
    double end = now + seconds;
    hear();
    while (ledger_next_time(book, is_reachable, now) <= end) {
        cr_assert_gt(ledger_next_time(book, is_reachable, now), now);
        now = ledger_next_time(book, is_reachable, now);
        hear();
    }
    now = end;
}

static const ndfc_value *trouble(const char *kind, const char *state, int count)
{
    return jsonf("{'kind': '%s', 'subject': 'x', 'state': '%s', 'detail': 'why', 'since': %.0f, "
                 "'data': {'count': %d}}",
                 kind, state, now, count);
}

/* NULL for no trouble. */
static void have(const ndfc_value *standing, double seconds)
{
    ledger_observe(book, keep(standing ? NDFC_LIST(ndfc_share(standing)) : ndfc_list()), now);
    pass(seconds);
}

static void outage(double down_seconds, double up_seconds)
{
    have(trouble("model", "down", 0), down_seconds);
    have(NULL, up_seconds);
}

static void restart(double seconds)
{
    const ndfc_value *saved = keep(ledger_save(book));
    ledger_free(book);
    now += seconds;
    book = ledger_new(config, saved, now);
}

Test(alerts, a_blip_is_never_told_and_leaves_nothing_to_wake_for)
{
    for (int i = 0; i < 20; i++)
        outage(29, 31);
    cr_expect_eq(messages, 0);
    cr_expect(isinf(ledger_next_time(book, true, now)));
    cr_expect_eq(ndfc_count(ndfc_get(keep(ledger_save(book)), "entries")), 0);
}

Test(alerts, an_outage_is_told_once_and_so_is_its_end)
{
    outage(5 * HOUR, 5 * HOUR);
    cr_expect_str_eq(heard.data, "30 down stands, 18030 down over");
}

Test(alerts, quick_flapping_is_one_outage)
{
    for (int i = 0; i < 360; i++)
        outage(5, 5);
    pass(HOUR);
    cr_expect_str_eq(heard.data, "30 down stands, 3625 down over");
}

Test(alerts, slow_flapping_is_told_ever_more_rarely)
{
    for (int i = 0; i < 90; i++)
        outage(MINUTE, MINUTE);
    cr_expect_str_eq(heard.data, "30 down stands, 90 down over, 630 down stands, 690 down over, "
                                 "1830 down stands, 1890 down over, 4230 down stands, "
                                 "4290 down over, 7830 down stands, 7890 down over");
}

Test(alerts, an_outage_that_begins_in_the_quiet_time_is_told_after_it)
{
    outage(MINUTE, MINUTE);
    have(trouble("model", "down", 0), HOUR);
    cr_expect_str_eq(heard.data, "30 down stands, 90 down over, 630 down stands");
}

Test(alerts, only_a_turn_for_the_worse_is_news)
{
    const char *const states[] = {"nearly", "spent", "nearly", "spent", "cheaper"};
    for (size_t i = 0; i < NDFC_COUNT(states); i++)
        have(trouble("budget", states[i], 0), i ? HOUR : 5);
    cr_expect_str_eq(heard.data, "0 nearly stands, 5 spent stands");
}

Test(alerts, what_came_and_went_out_of_reach_is_told_as_past)
{
    is_reachable = false;
    have(trouble("platform", "down", 0), HOUR);
    is_reachable = true;
    have(NULL, HOUR);
    cr_expect_str_eq(heard.data, "3630 down missed");
}

Test(alerts, what_still_stands_is_told_when_the_owner_can_be_reached)
{
    is_reachable = false;
    have(trouble("model", "down", 0), HOUR);
    is_reachable = true;
    pass(HOUR);
    cr_expect_str_eq(heard.data, "3600 down stands");
}

Test(alerts, a_restart_repeats_nothing_and_gives_time_to_connect)
{
    const ndfc_value *standing = trouble("platform", "connecting", 0);
    have(standing, 10);
    restart(990);
    have(standing, MINUTE);
    restart(0);
    have(standing, 940);
    restart(0);
    have(NULL, HOUR);
    cr_expect_str_eq(heard.data, "1030 connecting stands, 2030 connecting over");
}

Test(alerts, more_drafts_are_told_after_the_quiet_time_and_their_end_is_not)
{
    have(trouble("drafts", "waiting", 1), MINUTE);
    have(trouble("drafts", "waiting", 3), HOUR);
    have(trouble("drafts", "waiting", 2), HOUR);
    have(NULL, HOUR);
    cr_expect_str_eq(heard.data, "30 waiting stands, 630 waiting stands");
}

Test(alerts, what_is_ignored_is_not_told)
{
    have(trouble("replies", "stuck", 1), HOUR);
    have(trouble("plugin", "down", 0), HOUR);
    have(trouble("plugin", "exited", 0), HOUR);
    cr_expect_str_eq(heard.data, "7230 exited stands");
}

Test(alerts, many_troubles_share_a_few_messages_and_none_is_lost)
{
    ndfc_value *all = ndfc_list();
    for (int i = 0; i < 120; i++) {
        ndfc_push(all, jsonf("{'kind': 'budget', 'subject': '%d', 'state': 'spent'}", i));
        ledger_observe(book, all, now);
        pass(30);
    }
    ndfc_free(all);
    cr_expect_eq(messages, 5 + 12);
    pass(HOUR);
    int items = 1;
    for (const char *at = heard.data; (at = strchr(at + 1, ','));)
        items++;
    cr_expect_eq(items, 120);
}

static const char *words_for(const char *language, const ndfc_value *news)
{
    const ndfc_value *phrases =
        ndfc_get(ndfc_get(setup_of("alerts", language), "phrases"), language);
    return ndfc_as_text(keep(ndfc_text_take(wording_of(phrases, news))));
}

Test(alerts, each_phrase_is_filled_in_in_both_languages)
{
    const char *const cases[][2] = {
        {"model", "down"},    {"model", "unauthorized"},    {"model", "quota"},
        {"platform", "down"}, {"platform", "unauthorized"}, {"platform", "exited"},
        {"plugin", "exited"}, {"plugin", "unauthorized"},   {"drafts", "waiting"},
        {"replies", "stuck"}, {"budget", "nearly"},         {"budget", "cheaper"},
        {"budget", "spent"},  {"budget", "unpriced"},       {"disk", "full"},
    };
    const char *const kinds_of_news[] = {"stands", "over", "missed"};
    for (size_t i = 0; i < 3 * NDFC_COUNT(cases); i++) {
        const ndfc_value *news = jsonf(
            "[{'news': '%s', 'trouble': {'kind': '%s', 'state': '%s', 'subject': 'x', 'detail': '',"
            " 'data': {'count': 1, 'option': 'o', 'limit': '5', 'percent': 80, 'task': 't'}}}]",
            kinds_of_news[i % 3], cases[i / 3][0], cases[i / 3][1]);
        cr_expect_null(strchr(words_for("en", news), '{'), "%s", words_for("en", news));
        cr_expect_null(strchr(words_for("zh", news), '{'), "%s", words_for("zh", news));
        cr_expect_str_neq(words_for("en", news), words_for("zh", news));
    }
}

Test(alerts, a_long_message_is_cut_and_the_model_comes_before_chats_budgets)
{
    ndfc_value *news = ndfc_list();
    for (int i = 0; i < 50; i++)
        ndfc_push(news, json("{'news': 'stands', 'trouble': {'kind': 'budget', 'state': 'spent', "
                             "'data': {'stream_id': 'qq:1'}}}"));
    ndfc_push(news, json("{'news': 'over', 'trouble': {'kind': 'model', 'subject': 'actor'}}"));
    const char *words = words_for("en", keep(news));
    cr_expect_lt(strstr(words, "[model.actor] is back"), strchr(words, '\n'));
    cr_expect_not_null(strstr(words, "[model.actor] is back"));
    cr_expect_not_null(strstr(words, "And 45 more."));
}
