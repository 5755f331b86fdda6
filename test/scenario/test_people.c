/* How long the host remembers the people of a group. */
#include "store/sql.h"
#include "world.h"

TestSuite(people, .fini = world_close);

static void speak(const char *sender)
{
    post_with(GROUP, "hi", keep_text(ndfc_format("{'sender_id': '%s'}", sender)));
}

static const char *remembered(void)
{
    const ndfc_value *rows =
        keep(sql_rows(world.store, "SELECT sender || number FROM people ORDER BY number", NULL));
    return keep_text(ndfc_text_join(rows, " "));
}

static void wait_days(int64_t days)
{
    world_restart(days * DAY);
    pass_time(SECOND);
}

Test(people, they_go_with_their_messages_and_nobody_inherits_a_number)
{
    world_open("[host]\nkeep_days = 2\nkeep_history_days = 5");
    speak("a");
    speak("b");
    speak("c");
    for (int i = 0; i < 3; i++) {
        wait_days(3);
        speak("a");
    }
    speak("d");
    wait_days(1);
    cr_assert_str_eq(remembered(), "a1 d4", "%s", remembered());
    wait_days(9);
    cr_assert_str_eq(remembered(), "", "%s", remembered());
}

Test(people, they_stay_while_the_history_does)
{
    world_open("[host]\nkeep_days = 2");
    speak("a");
    speak("b");
    wait_days(400);
    cr_assert_str_eq(remembered(), "a1 b2");
}
