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
        {"90 minutes", "2027-03-27 12:30 Saturday"},
        {" In 1 hour and 30 mins ", "2027-03-27 12:30 Saturday"},
        {"1h30m", "2027-03-27 12:30 Saturday"},
        {"１.５个小时后", "2027-03-27 12:30 Saturday"},
        {"1 day from now", "2027-03-28 12:00 Sunday"},
        {"11:01", "2027-03-27 11:01 Saturday"},
        {"at 9:00", "2027-03-28 09:00 Sunday"},
        {"3:30 PM", "2027-03-27 15:30 Saturday"},
        {"Tomorrow at 12:00", "2027-03-28 12:00 Sunday"},
        {"明天 9：00", "2027-03-28 09:00 Sunday"},
        {"2027/4/1 8pm", "2027-04-01 20:00 Thursday"},
        {"2027-04-01T09:00:00", "2027-04-01 09:00 Thursday"},
        {"2027-04-01T09:00:00.000Z", "2027-04-01 11:00 Thursday"},
        {"2027-04-01 09:00+08:00", "2027-04-01 03:00 Thursday"},
        {"0 9 * * mon", "2027-03-29 09:00 Monday"},
        {"every day at 8am", "2027-03-28 08:00 Sunday"},
        {"-5 minutes", "past"},
        {"today 10:59", "past"},
        {"1e300 days", "too_far"},
        {"", "bad_time"},
        {"20", "bad_time"},
        {"2 months", "bad_time"},
        {"tomorrow", "bad_time"},
        {"daily", "bad_time"},
        {"2027-04-01", "bad_time"},
        {"2027-04-31 09:00", "bad_time"},
        {"25:00", "bad_time"},
        {"0 9 * *", "bad_cron"},
        {"0,59 9 * * *", "too_often"},
    };
    const ndfc_value *language = phrases("en");
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        when when = when_read(cases[i][0], now, 60);
        const char *found =
            when.refusal ? when.refusal : ndfc_as_text(keep(when_show(language, when.due)));
        cr_expect_str_eq(found, cases[i][1], "%s gives %s", cases[i][0], found);
        cr_expect(!when.refusal || ndfc_has(language, when.refusal));
    }
}

Test(reminders, a_daily_time_becomes_cron)
{
    when when = when_read("每天 07:05", now, 60);
    cr_expect_str_eq(when.cron, "5 7 * * *");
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
