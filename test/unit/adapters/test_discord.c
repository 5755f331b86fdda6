#include "plugins/discord/bookmarks.h"
#include "plugins/discord/buckets.h"
#include "plugins/discord/dispatch.h"
#include "plugins/discord/markup.h"
#include "plugins/discord/paths.h"
#include "plugins/discord/pieces.h"
#include "plugins/discord/slash.h"
#include "plugins/kit/cut.h"
#include "plugins/kit/instant.h"
#include "test/support/values.h"

#define IN_DEN "'guild_id': '100', 'channel_id': '101'"
#define ADA "{'id': '1', 'username': 'ada.k', 'global_name': 'Ada'}"
#define ME "{'id': '9', 'username': 'fox', 'bot': true}"

static dispatch_reader reader;
static ndfc_value *told;

static void tell_take(void *context, const char *method, ndfc_value *params)
{
    (void)context;
    ndfc_set_take(params, "method", ndfc_text(method));
    ndfc_push_take(told, params);
}

/* What the host is told of an event. */
static const ndfc_value *read_event(const char *type, const ndfc_value *event)
{
    told = ndfc_list();
    directory_note(reader.directory, type, event);
    dispatch_read(&reader, type, event, "s.1");
    return keep(told);
}

static void open_reader(void)
{
    reader = (dispatch_reader){directory_new("9"),    "Fox", "/", 100000, .now = 1000,
                               .tell_take = tell_take};
    read_event(
        "GUILD_CREATE",
        json("{'id': '100', 'owner_id': '4', 'system_channel_id': '102', 'roles': ["
             "{'id': '100', 'name': '@everyone', 'permissions': '3072'},"
             "{'id': '110', 'name': 'fox', 'permissions': '0', 'tags': {'bot_id': '9'}},"
             "{'id': '111', 'name': 'owl', 'permissions': '0', 'tags': {'bot_id': '8'}},"
             "{'id': '112', 'name': 'mods', 'permissions': '36893488147419103264'}],"
             "'channels': [{'id': '101', 'type': 0, 'name': 'general', 'parent_id': '99'}],"
             "'threads': [{'id': '103', 'type': 11, 'name': 'plans', 'parent_id': '101'}]}"));
}

static void close_reader(void)
{
    directory_free(reader.directory);
    ndfc_free(reader.timeouts);
}

TestSuite(discord, .init = open_reader, .fini = close_reader);

/* Incoming */

static const ndfc_value *event_of(const char *fields)
{
    ndfc_value *event = json_new("{'id': '7', " IN_DEN ", 'author': " ADA "}");
    ndfc_set_all(event, json(fields));
    return keep(event);
}

/* The message posted for one of Ada's in the server, with these fields. */
static const ndfc_value *posted(const char *fields)
{
    return ndfc_get(ndfc_last(read_event("MESSAGE_CREATE", event_of(fields))), "message");
}

static void expect_words(const char *content, const char *wanted)
{
    const char *fields = keep_text(ndfc_format("{'content': '%s'}", content));
    cr_expect_str_eq(ndfc_get_text(posted(fields), "text"), wanted);
}

Test(discord, a_stream_id_is_read_only_if_it_is_whole)
{
    discord_chat chat;
    cr_assert(discord_chat_read("discord:9:100:18446744073709551615", &chat));
    cr_expect_str_eq(chat.channel, "18446744073709551615");
    cr_assert(discord_chat_read("discord:9:dm:1", &chat));
    cr_expect_str_eq(chat.user, "1");
    cr_assert(discord_chat_read("discord:9:100:101:103", &chat));
    cr_expect_str_eq(chat.channel, "103");
    cr_expect_str_eq(chat.parent, "101");
    const char *const wrong[] = {"discord:9",          "discord:9:100",
                                 "discord:9:dm:",      "discord:9:1:2:3:4",
                                 "discord:9:dm:1:2",   "discord:9:1:2:",
                                 "discord:9:1:2/pins", "discord:9:dm:-1",
                                 "telegram:9:100:1",   "discord:9:1:184467440737095516150"};
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++)
        cr_expect(!discord_chat_read(wrong[i], &chat), "%s", wrong[i]);
}

Test(discord, times_keep_their_fraction_and_zone)
{
    cr_expect_float_eq(kit_instant("2017-07-11T17:27:07.299000+00:00"), 1499794027.299, 1e-4);
    cr_expect_float_eq(kit_instant("2017-07-11T19:27:07+02:00"), 1499794027, 1e-4);
    cr_expect_eq(kit_instant("yesterday"), 0);
}

Test(discord, tags_become_what_people_see)
{
    expect_words("<#101> <#103> <#5> <@&112> <@&6> <@7>", "#general #plans #5 @mods @6 @7");
    expect_words("<:mmLol:21> <a:b1nzy:39> </foo bar:12>", ":mmLol: :b1nzy: /foo bar");
    expect_words("<t:1618953630> <t:1618953630:R>", "2021-04-20 21:20 UTC 2021-04-20 21:20 UTC");
    const char *others = "a < b <<@> <@x> <:3> <b>c</b> <https://a.example> <t:> <@1";
    expect_words(others, others);
    expect_words("<t:99999999999999999999>", "<t:99999999999999999999>");
}

Test(discord, the_bot_is_mentioned_as_itself_or_by_its_own_role)
{
    expect_fields_of(posted("{'content': '<@9>'}"), "{'text': '@Fox', 'mentions_bot': true}");
    expect_fields_of(posted("{'content': '<@!9>'}"), "{'mentions_bot': true}");
    expect_fields_of(posted("{'content': '<@&110>'}"), "{'text': '@Fox', 'mentions_bot': true}");
    expect_fields_of(posted("{'content': '<@&111> @everyone', 'mention_everyone': true}"),
                     "{'text': '@owl @everyone', 'mentions_bot': false}");
}

Test(discord, another_person_with_the_bots_name_is_marked_as_such)
{
    expect_fields_of(posted("{'content': '<@2> <@!2>', 'mentions': [" ADA ","
                            "{'id': '2', 'username': 'bob', 'member': {'nick': 'Fox'}}]}"),
                     "{'text': '@Fox @Fox', 'mentions_bot': false,"
                     " 'mentions': [{'id': '2', 'name': 'Fox'}],"
                     " 'extra': {'username': 'ada.k', 'mentioned': ['@Fox', '@Fox']}}");
}

Test(discord, a_rank_follows_the_owner_and_the_roles)
{
    const char *moderator = "{'content': 'hi', 'member': {'roles': ['111', '112']}}";
    const char *member = "{'content': 'hi', 'member': {'roles': []}}";
    expect_fields_of(posted(moderator), "{'sender_role': 'admin'}");
    expect_fields_of(posted(member), "{'sender_role': 'member'}");
    cr_expect(!ndfc_has(posted("{'content': 'hi', 'webhook_id': '1'}"), "sender_role"));

    read_event("GUILD_ROLE_DELETE", json("{'guild_id': '100', 'role_id': '112'}"));
    expect_fields_of(posted(moderator), "{'sender_role': 'member'}");
    read_event("GUILD_ROLE_UPDATE",
               json("{'guild_id': '100', 'role': {'id': '100', 'permissions': '8'}}"));
    expect_fields_of(posted(member), "{'sender_role': 'admin'}");
    read_event("GUILD_UPDATE", json("{'id': '100', 'owner_id': '1'}"));
    expect_fields_of(posted(member), "{'sender_role': 'owner'}");
}

Test(discord, a_reply_to_a_deleted_message_keeps_its_id)
{
    const ndfc_value *post = posted("{'content': 'hi', 'type': 19, 'referenced_message': null,"
                                    " 'message_reference': {'message_id': '6'}}");
    expect_fields_of(post, "{'reply_to': '6'}");
    cr_expect(!ndfc_has(post, "quoted"));
}

Test(discord, a_forward_is_no_reply_and_calls_nobody)
{
    const ndfc_value *post =
        posted("{'content': '', 'message_reference': {'type': 1, 'message_id': '6'},"
               " 'message_snapshots': [{'message': {'content': '<@9> hi', 'attachments': ["
               "{'content_type': 'image/png', 'size': 5, 'url': 'https://c.example/a'}]}}]}");
    expect_fields_of(post, "{'text': '', 'mentions_bot': false,"
                           " 'attachments': [{'kind': 'forward', 'text': '@Fox hi'}],"
                           " 'images': [{'url': 'https://c.example/a', 'max_bytes': 100000}]}");
    cr_expect(!ndfc_has(post, "reply_to"));
}

Test(discord, only_files_that_the_host_can_use_are_fetched)
{
    expect_fields_of(
        posted("{'attachments': ["
               "{'filename': 'a.mp4', 'content_type': 'video/mp4', 'size': 5, 'url': 'u'},"
               "{'filename': 'b.zip', 'size': 70000, 'url': 'u'},"
               "{'filename': 'c.svg', 'content_type': 'image/svg+xml', 'size': 5, 'url': 'u'}],"
               " 'sticker_items': [{'id': '3', 'name': 'Wave'}]}"),
        "{'attachments': [{'kind': 'video', 'name': 'a.mp4'}, {'kind': 'file', 'name': 'b.zip'},"
        "{'kind': 'file', 'name': 'c.svg', 'url': 'u', 'max_bytes': 65536},"
        "{'kind': 'sticker', 'name': 'Wave'}]}");
}

Test(discord, embeds_polls_and_components_are_cards)
{
    expect_fields_of(
        posted("{'embeds': [{'title': 'Build', 'description': 'in <#101>', 'url': 'https://a',"
               " 'fields': [{'name': 'Tests', 'value': '3'}], 'footer': {'text': 'CI'},"
               " 'image': {'url': 'https://stranger', 'proxy_url': 'https://copy'}},"
               "{'type': 'image', 'thumbnail': {'url': 'https://stranger'}}]}"),
        "{'images': [{'url': 'https://copy', 'max_bytes': 100000}], 'attachments': ["
        "{'kind': 'card', 'name': 'Build', 'text': 'in #general\\nTests: 3\\nCI\\nhttps://a'}]}");
    expect_fields_of(
        posted("{'poll': {'question': {'text': 'Tea?'}, 'answers': ["
               "{'poll_media': {'text': 'Yes'}}, {'poll_media': {'text': 'No'}}]}}"),
        "{'attachments': [{'kind': 'card', 'name': 'poll', 'text': 'Tea? Yes / No'}]}");
    expect_fields_of(
        posted("{'components': [{'components': [{'content': 'a'}, {'content': 'b'}]}]}"),
        "{'attachments': [{'kind': 'card', 'text': 'a\\nb'}]}");
}

Test(discord, system_messages_and_echoes_are_not_posted)
{
    cr_expect_null(posted("{'content': 'a new thread', 'type': 18}"));
    cr_expect_null(posted("{'content': ''}"));
    cr_expect_null(posted("{'content': 'hi', 'author': " ME ", 'nonce': 'ndfc12'}"));
    cr_expect_null(posted("{'content': 'hi', 'author': " ME ", 'type': 20}"));
    expect_fields_of(posted("{'content': 'hi', 'author': " ME "}"), "{'from_bot': true}");
    expect_fields_of(posted("{'content': 'hi', 'nonce': 'ndfc12'}"), "{'from_bot': false}");
}

Test(discord, a_links_preview_is_no_edit)
{
    expect_json(
        read_event("MESSAGE_UPDATE", event_of("{'content': 'a', 'edited_timestamp': null}")), "[]");
    expect_json(read_event("MESSAGE_UPDATE", event_of("{'content': '', 'edited_timestamp': 't'}")),
                "[]");
    expect_json(
        read_event("MESSAGE_UPDATE", event_of("{'content': '<@9>', 'edited_timestamp': 't'}")),
        "[{'method': 'edit', 'stream_id': 'discord:9:100:101', 'message_id': '7',"
        " 'text': '@Fox'}]");
}

Test(discord, a_purge_recalls_each_message)
{
    expect_json(read_event("MESSAGE_DELETE_BULK", json("{" IN_DEN ", 'ids': ['5', '6']}")),
                "[{'method': 'recall', 'stream_id': 'discord:9:100:101', 'message_id': '5'},"
                " {'method': 'recall', 'stream_id': 'discord:9:100:101', 'message_id': '6'}]");
}

Test(discord, a_slash_command_brings_its_senders_rights_from_an_unknown_server)
{
    const ndfc_value *event =
        json("{'id': '7', 'type': 2, 'guild_id': '200', 'channel_id': '201',"
             " 'channel': {'id': '201', 'type': 0},"
             " 'member': {'user': " ADA ", 'permissions': '32'}, 'data': {'name': 'hug',"
             " 'options': [{'value': '<@2>'}], 'resolved': {'members': {'2': {'nick': 'Bobby'}},"
             " 'users': {'2': {'id': '2', 'username': 'bob'}}}}}");
    reader.commands = json("['hug']");
    expect_fields_of(
        ndfc_get(ndfc_last(read_event("INTERACTION_CREATE", event)), "message"),
        "{'id': '7', 'text': '/hug @Bobby', 'sender_id': '1', 'sender_role': 'admin'}");
    reader.commands = json("['help']");
    expect_json(read_event("INTERACTION_CREATE", event), "[]");
}

Test(discord, a_command_among_other_people_is_not_taken_for_a_private_chat)
{
    expect_json(read_event("INTERACTION_CREATE", json("{'id': '7', 'type': 2, 'context': 2,"
                                                      " 'channel_id': '301', 'user': " ADA "}")),
                "[]");
    cr_expect_str_empty(directory_private_channel(reader.directory, "1"));
}

static const char *stream_of(const char *fields)
{
    return ndfc_get_text(ndfc_last(read_event("MESSAGE_CREATE", event_of(fields))), "stream_id");
}

Test(discord, a_stream_id_is_never_guessed)
{
    const char *in_thread = "{'content': 'a', 'channel_id': '104', 'channel_type': 12}";
    cr_expect_str_eq(stream_of("{'content': 'a', 'channel_id': '103'}"), "discord:9:100:101:103");
    cr_expect_str_empty(stream_of("{'content': 'a', 'channel_id': '104'}"));
    cr_expect_str_empty(stream_of(in_thread));
    read_event("THREAD_LIST_SYNC", json("{'guild_id': '100', 'threads': ["
                                        "{'id': '104', 'type': 12, 'parent_id': '101'}]}"));
    cr_expect_str_eq(stream_of(in_thread), "discord:9:100:101:104");
    cr_expect_str_eq(stream_of("{'content': 'a', 'channel_id': '105', 'channel_type': 2}"),
                     "discord:9:100:105");
}

Test(discord, the_history_brings_no_greeting_and_nothing_of_the_bots_own)
{
    reader.is_late = true;
    expect_json(read_event("MESSAGE_CREATE", event_of("{'type': 7}")), "[]");
    cr_expect_null(posted("{'content': 'hi', 'author': " ME "}"));
    expect_fields_of(ndfc_last(read_event("MESSAGE_CREATE", event_of("{'content': 'hi'}"))),
                     "{'late': true}");
}

Test(discord, a_gap_stays_open_if_another_session_began_during_the_catch_up)
{
    ndfc_value *bookmarks = NULL;
    cr_expect(bookmarks_note(&bookmarks, "s", json("{'channel_id': '1', 'id': '10'}")));
    cr_expect(!bookmarks_note(&bookmarks, "s", json("{'channel_id': '1', 'id': '12'}")));
    bookmarks_move(bookmarks, "1", "8");
    bookmarks_open_gap(bookmarks);
    bookmarks_open_gap(bookmarks);
    bookmarks_close_gaps(bookmarks, "1", 1);
    expect_json(bookmarks, "{'1': {'stream_id': 's', 'after': '9', 'gaps': 2}}");
    bookmarks_move(bookmarks, "1", "12");
    bookmarks_close_gaps(bookmarks, "1", 2);
    expect_json(bookmarks, "{'1': {'stream_id': 's', 'after': '12', 'gaps': 0}}");

    for (int channel = 2; channel <= 101; channel++)
        bookmarks_note(&bookmarks, "s", jsonf("{'channel_id': '%d', 'id': '20'}", channel));
    bookmarks_move(bookmarks, "1", "30");
    cr_expect(ndfc_count(bookmarks) == 100 && !ndfc_has(bookmarks, "1"));
    ndfc_free(bookmarks);
}

Test(discord, a_lookup_that_fails_is_not_made_again_for_a_minute)
{
    const ndfc_value *event = json("{'guild_id': '200', 'channel_id': '201'}");
    expect_text_take(directory_wanted(reader.directory, "MESSAGE_CREATE", event, 0), "/guilds/200");
    cr_expect_null(directory_wanted(reader.directory, "MESSAGE_CREATE", event, 59));
    expect_text_take(directory_wanted(reader.directory, "MESSAGE_CREATE", event, 60),
                     "/guilds/200");
    cr_expect_null(directory_wanted(reader.directory, "MESSAGE_CREATE",
                                    json("{'guild_id': '../x', 'channel_id': '?'}"), 0));
}

Test(discord, without_the_members_intent_the_greeting_tells_of_a_newcomer)
{
    const ndfc_value *greeting = event_of("{'type': 7}");
    const ndfc_value *notices = read_event("MESSAGE_CREATE", greeting);
    cr_assert_eq(ndfc_count(notices), 1);
    expect_fields_of(ndfc_at(notices, 0), "{'kind': 'joined', 'sender_id': '1', 'id': 's.1'}");
    reader.sees_members = true;
    expect_json(read_event("MESSAGE_CREATE", greeting), "[]");
}

static const ndfc_value *time_out(const char *user, const char *until)
{
    return read_event("GUILD_MEMBER_UPDATE", jsonf("{'guild_id': '100', 'user': %s,"
                                                   " 'communication_disabled_until': %s}",
                                                   user, until));
}

Test(discord, a_timeout_is_told_to_each_channel_once)
{
    const char *until = "'1970-01-01T00:20:00+00:00'";
    posted("{'content': 'hi'}");
    expect_json(time_out(ADA, until), "[]");
    expect_json(time_out(ME, until),
                "[{'method': 'notify', 'stream_id': 'discord:9:100:101', 'chat_type': 'group',"
                " 'kind': 'muted', 'id': 's.1', 'data': {'seconds': 201}}]");
    expect_json(time_out(ME, until), "[]");

    const ndfc_value *elsewhere = event_of("{'content': 'hi', 'channel_id': '103'}");
    expect_fields_of(ndfc_at(read_event("MESSAGE_CREATE", elsewhere), 0), "{'kind': 'muted'}");
    cr_expect_eq(ndfc_count(read_event("MESSAGE_CREATE", elsewhere)), 1);

    /* It was lifted between two sessions. */
    const ndfc_value *lifted =
        read_event("GUILD_CREATE", json("{'id': '100', 'members': [{'user': " ME "}]}"));
    cr_assert_eq(ndfc_count(lifted), 2);
    expect_fields_of(ndfc_at(lifted, 1), "{'kind': 'unmuted'}");
    expect_json(reader.timeouts, "{}");
}

/* Outgoing */

static void expect_markup(const char *text, bool is_markdown, const char *wanted)
{
    const ndfc_value *messages = keep(discord_markup(text, is_markdown, 2000));
    cr_assert_eq(ndfc_count(messages), 1, "%s", text);
    cr_expect_str_eq(ndfc_as_text(ndfc_at(messages, 0)), wanted ? wanted : text);
}

Test(discord, plain_text_gets_a_backslash_only_where_discord_would_see_a_mark)
{
    expect_markup("a_b ~ c | 1 < 2 > 0 #1 - [x] (y) 3.5 <b>@here</b>\n#tag\n-5\n>_>", false,
                  "a_b ~ c | 1 < 2 > 0 #1 - [x] (y) 3.5 <b>@here</b>\n#tag\n-5\n>\\_>");
    expect_markup("*a* _b_ ~~c~~ ||d|| `e` \\", false,
                  "\\*a\\* \\_b\\_ \\~\\~c\\~\\~ \\|\\|d\\|\\| \\`e\\` \\\\");
    expect_markup("# a\n-# b\n> c\n>>> d\n - e\n12. f", false,
                  "\\# a\n-\\# b\n\\> c\n\\>>> d\n \\- e\n12\\. f");
    expect_markup("<@1> <@&2> <#3> <:a:4> <t:5> </a b:6> <id:guide>", false,
                  "\\<@1> \\<@&2> \\<#3> \\<:a:4> \\<t:5> \\</a b:6> \\<id:guide>");
    expect_markup("https://a.example/_b_?c=*", false, NULL);
    expect_markup("https://a.example/<@1>", false, "https://a.example/ \\<@1>");
}

Test(discord, markdown_keeps_its_styles_and_nothing_else_becomes_one)
{
    expect_markup("**a** *b* ~~c~~ `<@1> *d*` ***e*** [f](https://a.example)", true, NULL);
    expect_markup("- a\n  - b\n\n1. c\n\n> d\n> **e**\n\n```c\n  f(*g);\n```", true, NULL);
    expect_markup("## Plan\n2*3*4 __init__.py <@1>", true,
                  "**Plan**\n2\\*3\\*4 \\_\\_init\\_\\_.py \\<@1>");
    expect_markup("| a | b |\n|---|---|\n| 1 | 2 |", true, "**a** | **b**\n1 | 2");
    expect_markup("[a](https://a.example/b_(c))", true, "[a](https://a.example/b_%28c%29)");
    expect_markup("[https://bank.example](https://a.example) [me](mailto:a@a.example)", true,
                  "https://bank.example (https://a.example) me (mailto:a@a.example)");
}

Test(discord, backticks_in_code_do_not_end_it)
{
    expect_markup("``a`b``", true, "`` a`b ``");
    expect_markup("````\n```\n<@1>\n````", true, "```\n``\u200b`\n<@1>\n```");
}

/* Gives how often `part` stands in all the messages together. */
static size_t count_in_messages(const char *text, bool is_markdown, const char *part)
{
    const ndfc_value *messages = keep(discord_markup(text, is_markdown, 2000));
    size_t count = 0;
    for (size_t i = 0; i < ndfc_count(messages); i++) {
        const char *at = ndfc_as_text(ndfc_at(messages, i));
        cr_expect_leq(kit_measure(at, KIT_UTF16), 2000);
        for (; (at = strstr(at, part)); at += strlen(part))
            count++;
    }
    return count;
}

Test(discord, the_limit_counts_marks_and_backslashes_too)
{
    expect_markup(repeated("a", 2000), false, NULL);
    cr_expect_eq(count_in_messages(repeated("*", 2000), false, "\\*"), 2000);
    cr_expect_eq(count_in_messages(repeated("😀", 1001), true, "😀"), 1001);
    cr_expect_eq(count_in_messages(repeated_between("**", "word ", 500, "end**"), true, "**"), 4);
    cr_expect_eq(
        count_in_messages(repeated_between("[a](https://a.example/", "z", 3000, ")"), true, "z"),
        3000);
}

Test(discord, only_the_first_piece_pings_and_quotes_and_the_last_has_the_files)
{
    const ndfc_value *delivery =
        jsonf("{'text': '%s', 'at': '1', 'reply_to': '7', 'attachments': [{'data': 'x'}]}",
              repeated("a", 2000));
    const ndfc_value *pieces = keep(discord_pieces(delivery, true));
    cr_assert_eq(ndfc_count(pieces), 2);
    const ndfc_value *first = keep(discord_piece_message(ndfc_at(pieces, 0), "r-1", 0));
    const ndfc_value *last = keep(discord_piece_message(ndfc_at(pieces, 1), "r-1", 1));
    cr_expect_str_eq(ndfc_get_text(first, "content"), repeated_between("<@1> ", "a", 1995, ""));
    expect_fields_of(first,
                     "{'allowed_mentions': {'parse': [], 'users': ['1']},"
                     " 'message_reference': {'message_id': '7', 'fail_if_not_exists': false}}");
    expect_fields_of(last,
                     "{'content': 'aaaaa', 'allowed_mentions': {'parse': []},"
                     " 'attachments': [{'id': '0', 'filename': 'file'}], 'enforce_nonce': true}");
    cr_expect(!ndfc_has(last, "message_reference"));
    cr_expect_eq(ndfc_size(ndfc_get(first, "nonce")), 25);
    cr_expect_str_neq(ndfc_get_text(first, "nonce"), ndfc_get_text(last, "nonce"));
}

Test(discord, only_an_id_is_pinged_and_only_in_a_server)
{
    expect_json_take(discord_pieces(json("{'text': 'a', 'at': '&2', 'reply_to': 'm'}"), true),
                     "[{'content': 'a'}]");
    expect_json_take(discord_pieces(json("{'text': 'a', 'at': '1'}"), false), "[{'content': 'a'}]");
    expect_json_take(discord_pieces(json("{'text': '> a', 'markdown': true, 'at': '1'}"), true),
                     "[{'content': '<@1>\\n> a', 'user': '1'}]");
}

Test(discord, a_file_that_may_be_too_large_goes_alone)
{
    enum {
        SIZE = (10 << 20) + 1
    };
    void *zeros = ndfc_alloc(SIZE);
    ndfc_value *large = NDFC_MAP({"data", ndfc_bytes(zeros, SIZE)});
    free(zeros);
    ndfc_value *files = NDFC_LIST(large, json_new("{'name': 'a', 'data': 'x'}"));
    const ndfc_value *pieces = keep(discord_pieces(keep(NDFC_MAP({"attachments", files})), false));
    cr_assert_eq(ndfc_count(pieces), 2);
    expect_json(ndfc_at(pieces, 0), "{'files': [{'name': 'a', 'data': 'x'}]}");
    expect_json_take(discord_piece_simplify(ndfc_at(pieces, 1), 413, 40005),
                     "{'content': '[file]'}");
    cr_expect_null(discord_piece_simplify(ndfc_at(pieces, 1), 429, 0));
}

Test(discord, commands_get_names_and_help_that_discord_allows)
{
    const ndfc_value *declared = keep(slash_declarations(
        jsonf("[{'name': 'Roll', 'help': '%s'}, {'name': 'c++'}, {'name': '%s'}, {'name': '帮助'}]",
              repeated("é", 101), repeated("a", 33))));
    cr_assert_eq(ndfc_count(declared), 2);
    expect_fields_of(ndfc_at(declared, 0), "{'name': 'roll'}");
    cr_expect_str_eq(ndfc_get_text(ndfc_at(declared, 0), "description"), repeated("é", 100));
    expect_fields_of(ndfc_at(declared, 1), "{'name': '帮助', 'description': '帮助'}");
}

Test(discord, only_our_own_commands_are_changed_and_only_while_there_is_room)
{
    ndfc_value *existing = ndfc_list();
    const ndfc_value *old = keep(slash_declarations(json("[{'name': 'a'}, {'name': 'b'}]")));
    for (size_t i = 0; i < ndfc_count(old); i++) {
        ndfc_value *command = ndfc_copy(ndfc_at(old, i));
        ndfc_set_take(command, "id", ndfc_textf("%zu", i + 1));
        ndfc_push_take(existing, command);
    }
    ndfc_push_take(existing, json_new("{'id': '3', 'type': 2, 'name': 'c'}"));
    for (int i = 0; i < 98; i++)
        ndfc_push(existing, jsonf("{'id': '4', 'name': 'x%d'}", i));

    const ndfc_value *declared = keep(slash_declarations(
        json("[{'name': 'b', 'help': 'new'}, {'name': 'x0'}, {'name': 'c'}, {'name': 'd'}]")));
    const ndfc_value *plan = keep(slash_plan(declared, keep(existing)));
    expect_fields_of(plan, "{'names': ['b', 'c'], 'taken': ['x0', 'd']}");
    cr_expect_eq(ndfc_count(ndfc_get(plan, "steps")), 3);
    expect_json(ndfc_at(ndfc_get(plan, "steps"), 0), "{'id': '1'}");
    cr_expect(!slash_is_ours(json("['b']"), json("{'data': {'name': 'b', 'guild_id': '100'}}")));
}

/* Addresses and limits */

Test(discord, a_base_gets_a_version_unless_it_has_one)
{
    expect_text_take(discord_api_url("https://discord.com/api/v9/", NULL),
                     "https://discord.com/api/v9");
    expect_text_take(discord_api_url("https://discord.com/api", NULL),
                     "https://discord.com/api/v10");
    expect_text_take(discord_api_url("https://discord.com/", NULL), "https://discord.com/api/v10");
    expect_text_take(discord_api_url("http://v1", NULL), "http://v1/v10");
    cr_expect_null(discord_api_url("discord.com", NULL));
}

Test(discord, the_token_goes_to_the_gateway_in_the_clear_only_if_it_does_to_the_api)
{
    expect_text_take(discord_gateway_url("https://a", "wss://g"), "wss://g/?v=10&encoding=json");
    expect_text_take(discord_gateway_url("http://a", "ws://g/b"), "ws://g/b?v=10&encoding=json");
    cr_expect_null(discord_gateway_url("https://a", "ws://g"));
    cr_expect_null(discord_gateway_url("http://a", ""));
}

static const ndfc_value *action_of(const char *text, const char *params, const char *guild)
{
    discord_action action;
    ndfc_error error;
    if (!discord_action_read(text, json(params), guild, &action, &error))
        return keep(ndfc_text(error.text));
    return keep(NDFC_LIST(ndfc_text(action.method), ndfc_text_take(action.path), action.body));
}

Test(discord, an_action_stays_below_the_base_and_pings_nobody_unasked)
{
    expect_json(action_of("get /guilds/{guild_id}/a b#", "{'q': 'a&b', 'n': 1, 'x': null}", "100"),
                "['GET', '/guilds/100/a%20b%23?q=a%26b&n=1', null]");
    expect_json(
        action_of("POST /channels/{channel_id}/threads", "{'message': {'content': 'a'}}", ""),
        "['POST', '/channels/{channel_id}/threads',"
        " {'message': {'content': 'a', 'allowed_mentions': {'parse': []}}}]");
    expect_json(action_of("POST /a", "{'content': 'a', 'allowed_mentions': {}}", ""),
                "['POST', '/a', {'content': 'a', 'allowed_mentions': {}}]");
    expect_within(ndfc_as_text(action_of("GET /../a", "{}", "")), "below base_url");
    expect_within(ndfc_as_text(action_of("GET /%2E%2E/a", "{}", "")), "below base_url");
    expect_within(ndfc_as_text(action_of("GET https://a", "{}", "")), "a method and a path");
    expect_within(ndfc_as_text(action_of("GET /guilds/{guild_id}", "{}", "")), "in a server");
}

Test(discord, a_bucket_is_shared_by_its_routes_and_not_by_channels)
{
    buckets limits = {0};
    bucket_news news = {"b", .remaining = 1, .reset_after_ms = 500};
    buckets_learn(&limits, "DELETE", "/channels/1/messages/7", news, 1000);
    buckets_learn(&limits, "POST", "/channels/1/messages", news, 1000);
    cr_expect_eq(buckets_claim(&limits, "POST", "/channels/1/messages", 1000), 0);
    cr_expect_eq(buckets_claim(&limits, "POST", "/channels/1/messages", 1100), 400);
    cr_expect_eq(buckets_claim(&limits, "DELETE", "/channels/1/messages/8", 1100), 400);
    cr_expect_eq(buckets_claim(&limits, "POST", "/channels/2/messages", 1100), 0);
    cr_expect_eq(buckets_claim(&limits, "POST", "/channels/1/typing", 1100), 0);
    cr_expect_eq(buckets_claim(&limits, "POST", "/channels/1/messages", 1500), 0);
    buckets_clear(&limits);
}

Test(discord, the_overall_limit_holds_all_but_interactions)
{
    buckets limits = {0};
    int made = 0;
    for (int64_t now = 1000; now < 2000; now++)
        made += buckets_claim(&limits, "GET", "/users/@me", now) == 0;
    cr_expect(made >= 40 && made <= 50, "%d", made);

    bucket_news news = {"", .retry_after_ms = 700, .is_global = true};
    buckets_learn(&limits, "GET", "/users/@me", news, 5000);
    cr_expect_eq(buckets_claim(&limits, "POST", "/channels/1/messages", 5000), 700);
    cr_expect_eq(buckets_claim(&limits, "POST", "/interactions/1/a/callback", 5000), 0);
    buckets_clear(&limits);
}
