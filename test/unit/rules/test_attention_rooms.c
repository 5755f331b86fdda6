/* The rooms that attention keeps from one call of the gate to the next. */
#include "fixtures.h"

#include <stdlib.h>
#include <string.h>

#include "base/dice.h"
#include "plugins/attention/rooms.h"

enum {
    MOST_UNREAD = 6,
    MOST_HISTORY = 4,
};

static size_t roll(size_t sides)
{
    static uint64_t rolls;
    return dice_mix(7, ++rolls) % sides;
}

/* Some clocks are behind, names are alike and change, and a reply may come before its message. */
static ndfc_value *message_numbered(int number, bool is_bots)
{
    static const char *const names[] = {"ada", "adam", "bob", "mia_fan", "sage", "小王"};
    static const char *const forms[] = {"so it goes", "%s: look", "thanks %s", "@%s hi", "ask %s"};
    size_t sender = roll(NDFC_COUNT(names));
    ndfc_value *message = NDFC_MAP(
        {"id", ndfc_textf("m%d", number)}, {"from_bot", ndfc_bool(is_bots)},
        {"sender_id", is_bots ? ndfc_text("bot") : ndfc_textf("u%zu", sender)},
        {"sender_name",
         ndfc_text(is_bots ? (roll(2) ? "Mia" : "Sage") : names[roll(9) ? sender : 0])},
        {"text", ndfc_textf(forms[roll(NDFC_COUNT(forms))], names[roll(NDFC_COUNT(names))])},
        {"time", ndfc_int(number - (roll(25) ? 0 : 3))});
    if (!roll(5))
        ndfc_set_take(message, "reply_to", ndfc_textf("m%d", number + 1 - (int)roll(10)));
    return message;
}

static void add_within(ndfc_value **list, const ndfc_value *message, size_t most)
{
    ndfc_value *longer = ndfc_list();
    for (size_t i = ndfc_count(*list) == most; i < ndfc_count(*list); i++)
        ndfc_push(longer, ndfc_at(*list, i));
    ndfc_push(longer, message);
    ndfc_replace_take(list, longer);
}

static void assert_same(const room *followed, const room *afresh)
{
    cr_assert_eq(followed->count, afresh->count);
    cr_assert_eq(followed->bytes, afresh->bytes);
    for (size_t i = 0; i < afresh->count; i++) {
        const line *left = &followed->lines[i];
        const line *right = &afresh->lines[i];
        bool is_same = strcmp(left->id, right->id) == 0 && left->is_unread == right->is_unread &&
                       left->is_fresh == right->is_fresh && left->names_bot == right->names_bot &&
                       left->names_others == right->names_others &&
                       left->to_count == right->to_count &&
                       memcmp(left->to, right->to, left->to_count * sizeof *left->to) == 0;
        if (!is_same)
            cr_assert_fail("%s differs in view %d", left->id, (int)afresh->view);
    }
}

Test(attention_rooms, one_that_follows_the_views_is_the_same_as_one_read_afresh)
{
    enum {
        MESSAGES = 3000
    };
    const ndfc_value *names = json("['mia']");
    ndfc_value *history = ndfc_list();
    ndfc_value *unreads = ndfc_list();
    room followed = {0};
    int follows = 0;
    for (int number = 1; number <= MESSAGES; number++) {
        ndfc_value *message = message_numbered(number, !roll(6));
        if (ndfc_count(unreads) == MOST_UNREAD)
            add_within(&history, ndfc_at(unreads, 0), MOST_HISTORY);
        add_within(&unreads, message, MOST_UNREAD);
        ndfc_value *view = NDFC_MAP({"id", ndfc_int(number)}, {"follows", ndfc_int(number - 1)},
                                    {"unread_count", ndfc_int((int64_t)ndfc_count(unreads))},
                                    {"history_limit", ndfc_int(MOST_HISTORY)});
        ndfc_value *gate =
            NDFC_MAP({"view", view}, {"fresh", ndfc_int(1)}, {"latest", NDFC_LIST(message)},
                     {"history", ndfc_share(history)}, {"unreads", ndfc_share(unreads)});
        room afresh = room_read(gate, names);
        if (room_follow(&followed, gate, names)) {
            assert_same(&followed, &afresh);
            room_clear(&afresh);
            follows++;
        } else {
            room_clear(&followed);
            followed = afresh;
        }
        ndfc_free(gate);
    }
    cr_assert_gt(follows, MESSAGES * 3 / 4);
    room_clear(&followed);
    ndfc_free(unreads);
    ndfc_free(history);
}

Test(attention_rooms, one_without_a_view_is_not_kept)
{
    rooms rooms = {0};
    rooms_add_take(&rooms, "a", room_read(json("{'unreads': [{'text': 'hm'}]}"), json("[]")));
    cr_assert_eq(rooms.bytes, 0);
}

Test(attention_rooms, past_the_bound_the_one_that_was_used_longest_ago_goes)
{
    const room large = {.bytes = ROOMS_MAX_BYTES * 2 / 5, .view = 1};
    rooms rooms = {0};
    rooms_add_take(&rooms, "a", large);
    rooms_add_take(&rooms, "b", large);
    rooms_add_take(&rooms, "a", rooms_remove(&rooms, "a"));
    rooms_add_take(&rooms, "c", large);
    cr_assert_eq(rooms_remove(&rooms, "b").view, 0);
    cr_assert_eq(rooms_remove(&rooms, "a").view, 1);
    rooms_clear(&rooms);
    cr_assert_eq(rooms.bytes, 0);
}
