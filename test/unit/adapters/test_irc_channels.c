#include "plugins/irc/command.h"
#include "plugins/irc/roster.h"
#include "test/support/values.h"

static irc_roster *roster;

/* The notices that a line calls for, each as its stream, kind, sender and `by`. */
static const char *hear(const char *text)
{
    char *pieces = ndfc_strdup(text);
    irc_line line = irc_line_read(pieces);
    const ndfc_value *notices = keep(roster_read(roster, &line, "Mo"));
    ndfc_buffer words = {0};
    for (size_t i = 0; i < ndfc_count(notices); i++) {
        const ndfc_value *notice = ndfc_at(notices, i);
        ndfc_buffer_join(&words, ", ", ndfc_get_text(notice, "stream_id"));
        ndfc_buffer_join(&words, " ", ndfc_get_text(notice, "kind"));
        ndfc_buffer_join(&words, " ", ndfc_get_text(notice, "sender_id"));
        ndfc_buffer_join(&words, " by ", ndfc_get_text(ndfc_get(notice, "data"), "by"));
    }
    free(pieces);
    return keep_text(ndfc_buffer_finish(&words));
}

static const ndfc_value *said(const char *sender, const char *text)
{
    ndfc_value *message = NDFC_MAP({"sender_id", ndfc_text(sender)}, {"text", ndfc_text(text)});
    roster_describe(roster, message, "#TEA", "Mo");
    return keep(message);
}

static const char *role_of(const char *sender)
{
    return ndfc_get_text(said(sender, ""), "sender_role");
}

static void begin(void)
{
    roster = roster_new();
    hear(":s 005 Mo PREFIX=(qaohv)~&@%+ CHANMODES=beI,k,lj,imnt :are supported");
    cr_assert_str_empty(hear(":Mo!u@h JOIN :#Tea"));
    cr_assert_str_empty(hear(":s 353 Mo = #tea :~@Ann &bob %cy +di[1] 小明 Mo "));
}

static void end(void)
{
    roster_free(roster);
    free_kept();
}

TestSuite(irc_roster, .init = begin, .fini = end);

Test(irc_roster, a_role_follows_names_modes_and_nicknames)
{
    cr_expect_str_eq(role_of("ann"), "owner");
    cr_expect_str_eq(role_of("bob"), "admin");
    cr_expect_str_eq(role_of("cy"), "admin");
    cr_expect_str_eq(role_of("di{1}"), "member");
    cr_expect_str_empty(role_of("outsider"));

    hear(":s MODE #tea +bjk-lq+o-h cy 3:5 cy ANN DI{1} cy");
    cr_expect_str_eq(role_of("ann"), "admin");
    cr_expect_str_eq(role_of("di{1}"), "admin");
    cr_expect_str_eq(role_of("cy"), "member");

    hear(":bob!u@h NICK :rob");
    hear(":bob!other@h JOIN #tea");
    cr_expect_str_eq(role_of("rob"), "admin");
    cr_expect_str_eq(role_of("bob"), "member");
}

Test(irc_roster, a_list_mode_named_q_makes_no_owner)
{
    hear(":s 005 Mo PREFIX=(ov)@+ CHANMODES=bq,k,l,mn :are supported");
    hear(":eve!u@h JOIN #tea");
    hear(":s MODE #tea +qv eve eve");
    cr_expect_str_eq(role_of("eve"), "member");
}

Test(irc_roster, mentions_are_whole_nicknames_of_others_in_the_channel)
{
    expect_json(ndfc_get(said("cy", "ANN, 问ann和di{1}: 小明 cy bobby mo eve"), "mentions"),
                "[{'id': 'ann', 'name': 'Ann'}, {'id': 'di{1}', 'name': 'di[1]'},"
                " {'id': '小明', 'name': '小明'}]");
    cr_expect_not(ndfc_has(said("cy", "hello"), "mentions"));
}

Test(irc_roster, only_others_join_and_leave)
{
    hear(":Mo!u@h JOIN #more");
    cr_expect_str_eq(hear(":Eve!u@h JOIN #tea"), "irc:#tea joined eve");
    cr_expect_str_eq(hear(":Eve!u@h JOIN #more"), "irc:#more joined eve");
    cr_expect_str_eq(hear(":Eve!u@h QUIT :bye"), "irc:#tea left eve, irc:#more left eve");
    cr_expect_str_eq(hear(":bob!u@h PART #tea"), "irc:#tea left bob");
    cr_expect_str_eq(hear(":Ann!u@h KICK #tea CY :out"), "irc:#tea left cy by ann");
    cr_expect_str_empty(hear(":Ann!u@h KICK #tea mo :out"));
    cr_expect_str_empty(hear(":Ann!u@h QUIT"));
    cr_expect_str_empty(hear(":Eve!u@h JOIN #elsewhere"));
}

Test(irc_roster, the_bot_is_muted_while_moderated_without_a_rank)
{
    cr_expect_str_eq(hear(":irc.test 324 Mo #tea +mnl 9"), "irc:#tea muted");
    cr_expect_str_eq(hear(":Ann!u@h MODE #tea +v mo"), "irc:#tea unmuted ann");
    cr_expect_str_eq(hear(":Ann!u@h MODE #tea -v di[1]"), "irc:#tea unmuted ann");
    cr_expect_str_eq(hear(":Ann!u@h MODE #tea -v mo"), "irc:#tea muted ann");
    cr_expect_str_eq(hear(":irc.test MODE #tea -m"), "irc:#tea unmuted");
    cr_expect_str_empty(hear(":Mo MODE Mo +m"));
}

static const char *line_for(const char *action, const char *params)
{
    ndfc_error error;
    char *line = command_line(action, json(params), "#tea", &error);
    return keep_text(line ? line : ndfc_format("refused: %s", error.text));
}

Test(irc_command, is_one_line_with_the_parameters_given, .fini = free_kept)
{
    cr_expect_str_eq(line_for("KICK", "{'args': ['eve', 'no spam']}"), "KICK #tea eve :no spam");
    cr_expect_str_eq(line_for("MODE", "{'args': ['+l', 5]}"), "MODE #tea +l 5");
    cr_expect_str_eq(line_for("TOPIC", "{'args': ['']}"), "TOPIC #tea :");
    cr_expect_str_eq(line_for("TOPIC", "{'args': [':)']}"), "TOPIC #tea ::)");
    cr_expect_str_eq(line_for("WHOIS", "{'target': 'eve'}"), "WHOIS eve");
    cr_expect_str_eq(line_for("TIME", "{'target': ''}"), "TIME");
}

Test(irc_command, refuses_what_would_change_or_add_a_command, .fini = free_kept)
{
    expect_within(line_for("KICK #a b\r\nQUIT", "{}"), "one IRC command");
    expect_within(line_for("", "{}"), "one IRC command");
    expect_within(line_for("KICK", "{'args': ['eve', 'x\\nQUIT']}"), "control character");
    expect_within(line_for("KICK", "{'target': '#a\\rQUIT'}"), "control character");
    expect_within(line_for("KICK", "{'args': ['eve :x', 'y']}"), "only the last");
    expect_within(line_for("KICK", "{'args': ['', 'ann']}"), "only the last");
    expect_within(line_for("KICK", "{'args': 'eve'}"), "args is a list");
    expect_within(line_for("KICK", "{'args': [null]}"), "a text or an integer");
    expect_within(line_for("KICK", "{'nick': 'eve'}"), "target and args");
    expect_within(line_for("TOPIC", keep_text(ndfc_format("{'args': ['%0500d']}", 0))), "510");
}
