#include <time.h>

#include "fixtures.h"
#include "plugins/reminders/book.h"
#include "plugins/reminders/when.h"

static const double now = 1806141600; /* Saturday 27 March 2027, 11:00 in Berlin */

static const ndfc_value *phrases(const char *language)
{
    setenv("TZ", "Europe/Berlin", 1);
    tzset();
    return ndfc_get(ndfc_get(setup_of("reminders", language), "phrases"), language);
}

Test(reminders, times_as_models_write_them)
{
    static const char *const cases[][2] = {
        {"{'minutes': 90, 'at': '', 'cron': null}", "2027-03-27 12:30 Saturday"},
        {"{'minutes': '1440'}", "2027-03-28 12:00 Sunday"},
        {"{'minutes': 0, 'at': '11:01'}", "2027-03-27 11:01 Saturday"},
        {"{'at': '9:00'}", "2027-03-28 09:00 Sunday"},
        {"{'at': '3:30 PM'}", "2027-03-27 15:30 Saturday"},
        {"{'at': '2027/4/1 8pm'}", "2027-04-01 20:00 Thursday"},
        {"{'at': '2027-04-01T09:00:00'}", "2027-04-01 09:00 Thursday"},
        {"{'at': '2027-04-01T09:00:00.000Z'}", "2027-04-01 11:00 Thursday"},
        {"{'at': '2027-04-01 09:00+08:00'}", "2027-04-01 03:00 Thursday"},
        {"{'cron': '0 9 * * mon'}", "2027-03-29 09:00 Monday"},
        {"{}", "one_time"},
        {"{'minutes': 5, 'at': '12:00'}", "one_time"},
        {"{'minutes': -5}", "past"},
        {"{'at': '2027-03-27 10:59'}", "past"},
        {"{'minutes': 1e300}", "too_far"},
        {"{'minutes': '2 hours'}", "bad_time"},
        {"{'at': 'tomorrow'}", "bad_time"},
        {"{'at': '2027-04-01'}", "bad_time"},
        {"{'at': '2027-04-31 09:00'}", "bad_time"},
        {"{'at': '25:00'}", "bad_time"},
        {"{'cron': 'daily'}", "bad_cron"},
        {"{'cron': '0,59 9 * * *'}", "too_often"},
    };
    const ndfc_value *language = phrases("en");
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        when when = when_read(json(cases[i][0]), now, 60);
        const char *found =
            when.refusal ? when.refusal : ndfc_as_text(keep(when_show(language, when.due)));
        cr_expect_str_eq(found, cases[i][1], "%s gives %s", cases[i][0], found);
        cr_expect(!when.refusal || ndfc_has(language, when.refusal));
    }
}

Test(reminders, a_late_one_says_so)
{
    const char *params = "{'due': %.0f, 'now': %.0f, 'data': {'text': '{time}'}}";
    const ndfc_value *timely = keep(json_new(keep_text(ndfc_format(params, now, now + 120))));
    const ndfc_value *late = keep(json_new(keep_text(ndfc_format(params, now, now + 121))));
    expect_text_take(book_remind(phrases("en"), timely), "Reminder: {time}");
    expect_text_take(book_remind(phrases("zh"), late),
                     "提醒（迟到了，原定 2027-03-27 11:00 星期六）：{time}");
}

/* Each letter is a message: a capital addresses the bot, and `-` is the bot's own. */
static const char *asker_in(const char *talk, int seconds_apart, const char *who)
{
    ndfc_value *rows = ndfc_list();
    for (int i = 0; talk[i]; i++)
        ndfc_push(rows, jsonf("{'state': 'unread', 'message': {'id': '%d', 'sender_id': '%c', "
                              "'time': %d, 'mentions_bot': %s, 'from_bot': %s}}",
                              i, talk[i] | ' ', i * seconds_apart, talk[i] & ' ' ? "false" : "true",
                              talk[i] == '-' ? "true" : "false"));
    asker asker = asker_find(keep(rows), ndfc_get(ndfc_last(rows), "message"), who);
    return keep_text(ndfc_format("%s%s%s", ndfc_get_text(asker.message, "sender_id"),
                                 asker.is_certain ? "" : "?", asker.has_rival ? "!" : ""));
}

Test(reminders, a_bystander_who_writes_last_is_not_the_one_who_asked)
{
    cr_expect_str_eq(asker_in("bA", 1, ""), "a");
    cr_expect_str_eq(asker_in("Aba", 1, ""), "a");
    cr_expect_str_eq(asker_in("Ab", 1, ""), "a?");
    cr_expect_str_eq(asker_in("A-b", 1, ""), "b");
    cr_expect_str_eq(asker_in("Ab", 600, ""), "b");
}

Test(reminders, the_model_chooses_among_those_who_addressed_the_bot)
{
    cr_expect_str_eq(asker_in("AB", 1, ""), "b?!");
    cr_expect_str_eq(asker_in("AB", 1, "A@1"), "a?");
    cr_expect_str_eq(asker_in("AB", 1, "[@2] b"), "b?");
    cr_expect_str_eq(asker_in("ABc", 1, "c"), "b?!");
    cr_expect_str_eq(asker_in("cA", 1, "c"), "a");
}
