#include "plugins/irc/speech.h"
#include "test/support/values.h"

/* `expected` lists the nickname, the command and the params. */
static void expect_line(const char *text, const char *expected)
{
    char *pieces = ndfc_strdup(text);
    irc_line line = irc_line_read(pieces);
    ndfc_value *parts = NDFC_LIST(ndfc_text(line.nick), ndfc_text(line.command));
    for (size_t i = 0; i < line.count; i++)
        ndfc_push_take(parts, ndfc_text(line.params[i]));
    expect_json_take(parts, expected);
    cr_expect_not_null(line.params[IRC_MAX_PARAMS - 1]);
    free(pieces);
}

Test(irc_line, has_its_parts)
{
    expect_line("@a=b;c :ada!u@h  PRIVMSG  #c ::-) a  b ", "['ada','PRIVMSG','#c',':-) a  b ']");
    expect_line("PING x ", "['','PING','x']");
    expect_line(":s 001 :", "['s','001','']");
    expect_line("C 1 2 3 4 5 6 7 8 9 a b c d e f g",
                "['','C','1','2','3','4','5','6','7','8','9','a','b','c','d','e','f g']");
}

Test(irc_line, may_lack_any_part)
{
    expect_line("", "['','']");
    expect_line("@", "['','']");
    expect_line(":", "['','']");
    expect_line(":ada", "['ada','']");
}

Test(irc_names, fold_as_the_server_says)
{
    expect_text_take(irc_fold("A[\\]~^É", irc_casing_named("rfc1459")), "a{|}^^É");
    expect_text_take(irc_fold("A[\\]~", irc_casing_named("strict-rfc1459")), "a{|}~");
    expect_text_take(irc_fold("A[\\]~", irc_casing_named("ascii")), "a[\\]~");
    cr_expect_not(irc_same("mo", "mom", IRC_ASCII) || irc_same("mom", "mo", IRC_ASCII));
}

Test(irc_names, hold_nothing_that_would_change_a_command)
{
    cr_expect(irc_is_channel("#茶") && irc_is_nick("[a]-1"));
    const char *wrong[] = {"", "#a,#b", "#a b", "#a\rQUIT", "a,b", "a b", ":a", "$*", "a@b"};
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++)
        cr_expect_not(irc_is_channel(wrong[i]) || irc_is_nick(wrong[i]), "%s", wrong[i]);
}

static ndfc_value *heard(const char *text)
{
    char *pieces = ndfc_strdup(text);
    irc_line line = irc_line_read(pieces);
    irc_roster *roster = roster_new();
    ndfc_value *params = speech_read(&line, "Mo", roster, "1");
    roster_free(roster);
    free(pieces);
    return params;
}

static void expect_heard(const char *said, const char *text, bool mentions_bot)
{
    char *line = ndfc_format(":ada!u@h PRIVMSG #c :%s", said);
    ndfc_value *params = heard(line);
    cr_expect_str_eq(ndfc_get_text(ndfc_get(params, "message"), "text"), text, "%s", said);
    cr_expect_eq(ndfc_get_bool(ndfc_get(params, "message"), "mentions_bot"), mentions_bot, "%s",
                 said);
    ndfc_free(params);
    free(line);
}

Test(irc_speech, is_filed_under_folded_names)
{
    expect_json_take(heard(":Ada[1]!u@h PRIVMSG MO :hi"),
                     "{'stream_id':'irc:ada{1}','chat_type':'private','message':{'id':'1',"
                     "'sender_id':'ada{1}','sender_name':'Ada[1]','text':'hi',"
                     "'mentions_bot':false,'from_bot':false}}");
}

Test(irc_speech, mentions_the_bot_only_by_its_whole_nickname)
{
    expect_heard("mo:  hello", "@mo hello", true);
    expect_heard("mo_fan, ask MO.", "mo_fan, ask MO.", true);
    expect_heard("问问mo吧", "问问mo吧", true);
    expect_heard("mo_fan: a demo|away", "mo_fan: a demo|away", false);
}

Test(irc_speech, says_when_a_namesake_is_addressed)
{
    ndfc_value *params = heard(":ada!u@h PRIVMSG #c :Mo|away: hi");
    expect_json_take(ndfc_share(ndfc_get(ndfc_get(params, "message"), "extra")),
                     "{'mentioned':['Mo|away']}");
    ndfc_free(params);
}

Test(irc_speech, loses_its_formatting)
{
    expect_heard("\002a\017 \00304,12b\003,c \0031234 \004FF0000d\003", "a b,c 34 d", false);
    expect_heard("\001ACTION waves\001", "* ada waves", false);
    expect_heard("caf\xe9", "caf\uFFFD", false);
}

Test(irc_speech, is_not_a_query_or_a_word_to_operators)
{
    cr_expect_null(heard(":ada!u@h PRIVMSG mo :\001VERSION\001"));
    cr_expect_null(heard(":ada!u@h PRIVMSG @#c :hi"));
    cr_expect_null(heard(":irc.example PRIVMSG mo :hi"));
    cr_expect_null(heard(":ada!u@h PRIVMSG #c"));
}

Test(irc_speech, goes_out_with_no_control_character)
{
    expect_json_take(speech_lines("a\r\nQUIT\r\001DCC\001\n\nb", "ada", "mo", "#c"),
                     "['ada: a','QUIT',' DCC ','b']");
    expect_json_take(speech_lines("a", "x\r\nQUIT", "mo", "#c"), "['a']");
    expect_json_take(speech_lines("a", "ada", "mo", "ada"), "['a']");
}

Test(irc_speech, fits_a_line_under_the_longest_prefix)
{
    ndfc_buffer text = {0};
    for (int i = 0; i < 3000; i++)
        ndfc_buffer_add_text(&text, "茶é😀");
    ndfc_value *lines = speech_lines(text.data, "", "mo", "#c");
    for (size_t i = 0; i < ndfc_count(lines); i++) {
        char *relayed = ndfc_format(":mo!%020d@%063d PRIVMSG #c :%s\r\n", 0, 0,
                                    ndfc_as_text(ndfc_at(lines, i)));
        cr_expect_leq(strlen(relayed), 512);
        free(relayed);
    }
    expect_text_take(ndfc_text_join(lines, ""), text.data);
    ndfc_free(lines);
    free(text.data);
}
