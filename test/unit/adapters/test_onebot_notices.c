/* QQ's notices, their repeats, and the two kinds of ban. The bot is 10. */
#include "plugins/onebot/ban.h"
#include "plugins/onebot/incoming.h"
#include "plugins/onebot/repeats.h"
#include "test/support/values.h"

/* Without the event in its data. */
static const ndfc_value *notice_of(const char *fields)
{
    reader reader = {{10}, "Mo"};
    const ndfc_value *event = jsonf("{'post_type':'notice',%s}", fields);
    ndfc_value *notice = incoming_read(&reader, event, "n").params;
    ndfc_free(reader.wanted);
    if (!notice)
        return NULL;
    ndfc_value *data = ndfc_copy(ndfc_get(notice, "data"));
    cr_expect(ndfc_equal(ndfc_get(data, "event"), event));
    ndfc_unset(data, "event");
    ndfc_set_take(notice, "data", data);
    return keep(notice);
}

Test(qq_notices, say_who_removed_a_member)
{
    expect_json(
        notice_of("'notice_type':'group_decrease','group_id':5,'user_id':7,'operator_id':1"),
        "{'stream_id':'onebot:10:group:5','chat_type':'group','kind':'left','sender_id':'7',"
        "'data':{'by':'1'},'id':'n'}");
    expect_fields_of(
        notice_of("'notice_type':'group_decrease','group_id':5,'user_id':7,'operator_id':7"),
        "{'data':{}}");
}

Test(qq_notices, file_a_private_poke_under_the_other_person)
{
    expect_fields_of(
        notice_of(
            "'notice_type':'notify','sub_type':'poke','user_id':7,'sender_id':7,'target_id':10"),
        "{'stream_id':'onebot:10:private:7','chat_type':'private','kind':'poke',"
        "'data':{'target_id':'10','to_bot':true}}");
}

Test(qq_notices, read_the_reactions_of_both_clients)
{
    expect_fields_of(
        notice_of("'notice_type':'group_msg_emoji_like','group_id':5,'user_id':7,"
                  "'message_id':-3,'likes':[{'emoji_id':'128077','count':1}],'is_add':true"),
        "{'kind':'reaction','sender_id':'7','data':{'message_id':'-3','emoji':'👍'}}");
    expect_fields_of(notice_of("'notice_type':'reaction','sub_type':'add','group_id':5,"
                               "'operator_id':7,'message_id':-3,'code':'76'"),
                     "{'kind':'reaction','sender_id':'7','data':{'message_id':'-3','emoji':'赞'}}");
}

Test(qq_notices, leave_out_what_the_bot_did_and_what_was_taken_back)
{
    const char *events[] = {
        "'notice_type':'group_increase','group_id':5,'user_id':10",
        "'notice_type':'notify','sub_type':'poke','group_id':5,'user_id':10,'target_id':7",
        "'notice_type':'notify','sub_type':'poke','user_id':7,'sender_id':10,'target_id':7",
        "'notice_type':'notify','sub_type':'honor','group_id':5,'user_id':7",
        "'notice_type':'reaction','sub_type':'add','group_id':5,'operator_id':10",
        "'notice_type':'reaction','sub_type':'remove','group_id':5,'operator_id':7",
        "'notice_type':'group_msg_emoji_like','group_id':5,'user_id':7,'is_add':false",
    };
    for (size_t i = 0; i < NDFC_COUNT(events); i++)
        cr_expect_null(notice_of(events[i]), "%s", events[i]);
}

Test(qq_repeats, tell_a_second_connection_from_a_second_poke)
{
    static repeats seen;
    const ndfc_value *poke = json("{'time':1,'sub_type':'poke'}");
    const char *first = keep_text(repeats_name(&seen, 1, poke));
    const char *second = keep_text(repeats_name(&seen, 1, poke));
    cr_expect_str_neq(first, second);
    cr_expect_null(repeats_name(&seen, 2, json("{'sub_type':'poke','time':1}")));
    cr_expect_null(repeats_name(&seen, 2, poke));
    cr_expect_str_neq(keep_text(repeats_name(&seen, 2, poke)), second);
    cr_expect_null(repeats_name(&seen, 1, poke));
}

static ban state;

/* What the host is told: "muted 60", "muted", "unmuted" or "". */
static const char *told(const ndfc_value *event, const char *role, int64_t now)
{
    cr_assert(ban_is_changed_by(event, 10));
    const ndfc_value *member = role ? jsonf("{'role':'%s'}", role) : NULL;
    const ndfc_value *notice = keep(ban_apply(&state, (qq_chat){10, true, 5}, event, member, now));
    const ndfc_value *seconds = ndfc_get(ndfc_get(notice, "data"), "seconds");
    return keep_text(ndfc_format("%s%s%s", ndfc_get_text(notice, "kind"), seconds ? " " : "",
                                 seconds ? as_json(seconds) : ""));
}

static const ndfc_value *ban_of(int user, int seconds)
{
    return jsonf(
        "{'notice_type':'group_ban','sub_type':'%s','group_id':5,'user_id':%d,'duration':%d}",
        seconds ? "ban" : "lift_ban", user, seconds);
}

static const ndfc_value *admin(const char *change)
{
    return jsonf("{'notice_type':'group_admin','sub_type':'%s','group_id':5,'user_id':10}", change);
}

Test(qq_ban, lifting_the_groups_leaves_the_rest_of_the_bots_own)
{
    cr_expect_not(ban_is_changed_by(ban_of(7, 60), 10));
    cr_expect_str_eq(told(ban_of(10, 600), NULL, 1000), "muted 600");
    cr_expect_str_eq(told(ban_of(0, -1), "member", 1100), "muted");
    cr_expect_str_eq(told(ban_of(0, 0), NULL, 1200), "muted 400");
    cr_expect_str_eq(told(ban_of(0, 0), NULL, 1250), "");
    cr_expect_str_eq(told(ban_of(10, 0), NULL, 1300), "unmuted");
}

Test(qq_ban, the_bots_own_neither_shortens_nor_lifts_the_groups)
{
    cr_expect_str_eq(told(ban_of(0, -1), NULL, 1000), "muted");
    cr_expect_str_eq(told(ban_of(10, 60), NULL, 1001), "");
    cr_expect_str_eq(told(ban_of(10, 0), NULL, 1002), "");
    cr_expect_str_eq(told(ban_of(0, 0), NULL, 1003), "unmuted");
}

Test(qq_ban, the_groups_spares_the_bot_while_it_is_an_admin)
{
    cr_expect_str_eq(told(ban_of(0, -1), "admin", 1000), "");
    cr_expect_str_eq(told(admin("unset"), NULL, 1001), "muted");
    cr_expect_str_eq(told(admin("set"), NULL, 1002), "unmuted");
    cr_expect_str_eq(told(ban_of(0, 0), NULL, 1003), "");
}

Test(qq_ban, the_groups_is_over_once_a_member_speaks_clearly_later)
{
    told(ban_of(0, -1), "member", 1000);
    cr_expect_not(ban_is_disproved_by(state, json("{'time':1001,'sender':{'role':'member'}}")));
    cr_expect_not(ban_is_disproved_by(state, json("{'time':2000,'sender':{'role':'admin'}}")));
    cr_expect(ban_is_disproved_by(state, json("{'time':2000,'sender':{'role':'member'}}")));
}
