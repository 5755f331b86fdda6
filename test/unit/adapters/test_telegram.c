#include "plugins/telegram/message.h"
#include "plugins/telegram/notice.h"
#include "plugins/telegram/people.h"
#include "plugins/telegram/pieces.h"
#include "test/support/values.h"

#define DEN "'chat': {'id': -1002251799813685, 'type': 'supergroup', 'title': 'Den'}"

enum {
    MAX_BYTES = 100000,
};

static account fox;

static void open_account(void)
{
    fox = (account){json_new("{'id': 9, 'username': 'fox_bot'}"), ndfc_map(), ndfc_map()};
}

static void close_account(void)
{
    ndfc_free(fox.me);
    ndfc_free(fox.moves);
    ndfc_free(fox.people);
}

TestSuite(telegram, .init = open_account, .fini = close_account);

/* A message of a group, with these fields. */
static const ndfc_value *message_of(const char *fields)
{
    ndfc_value *message = json_new("{'message_id': 1, 'date': 5, " DEN "}");
    ndfc_set_all(message, json(fields));
    return keep(message);
}

static const ndfc_value *post_of(const char *fields)
{
    return keep(message_to_post(&fox, message_of(fields), MAX_BYTES));
}

/* `expected` is part of the message posted. */
static void assert_posts(const char *fields, const char *stream_id, const char *expected)
{
    const ndfc_value *post = post_of(fields);
    cr_assert_eq(!post, !expected);
    if (stream_id)
        cr_assert_str_eq(ndfc_get_text(post, "stream_id"), stream_id);
    if (expected)
        expect_fields_of(ndfc_get(post, "message"), expected);
}

static void assert_mention(const char *text, const char *type, int offset, int length, bool is_ours)
{
    char *fields =
        ndfc_format("{'text': '%s', 'entities': [{'type': '%s', 'offset': %d, 'length': %d}]}",
                    text, type, offset, length);
    assert_posts(fields, NULL, is_ours ? "{'mentions_bot': true}" : "{'mentions_bot': false}");
    free(fields);
}

Test(telegram, a_mention_is_an_entity_counted_in_utf16)
{
    assert_mention("😀字 @Fox_Bot hi", "mention", 4, 8, true);
    assert_mention("/start@fox_bot", "bot_command", 0, 14, true);
    assert_mention("/start", "bot_command", 0, 6, false);
    assert_mention("@fox_bot2", "mention", 0, 9, false);
    assert_mention("@fox_bot", "code", 0, 8, false);
    assert_mention("@fox_bot", "mention", 900, 8, false);
    assert_mention("@fox_bot", "mention", -1, -1, false);
    assert_posts("{'photo': [], 'caption': 'Fox', 'caption_entities': [{'type': 'text_mention',"
                 "'offset': 0, 'length': 3, 'user': {'id': 9}}]}",
                 NULL, "{'mentions_bot': true, 'text': 'Fox'}");
}

Test(telegram, other_peoples_mentions_are_listed)
{
    assert_posts("{'text': '😀Fox Fan', 'entities': [{'type': 'text_mention', 'offset': 2,"
                 "'length': 7, 'user': {'id': 8}}]}",
                 NULL,
                 "{'mentions_bot': false, 'extra': {'username': '', 'mentioned': ['Fox Fan']}}");
}

Test(telegram, the_sender_may_be_a_chat_or_missing)
{
    assert_posts("{'text': 'a'}", NULL, "{'sender_id': '-1002251799813685', 'sender_name': 'Den'}");
    assert_posts("{'text': 'a', 'from': {'id': 1}, 'sender_chat': {'id': -7, 'title': 'News'}}",
                 NULL, "{'sender_id': '-7', 'sender_name': 'News'}");
}

Test(telegram, only_a_forum_has_topics_and_its_opening_is_not_quoted)
{
    assert_posts("{'text': 'a', 'message_thread_id': 4,"
                 "'reply_to_message': {'message_id': 4, 'from': {'id': 9}}}",
                 "telegram:9:-1002251799813685", "{'reply_to': '4', 'reply_to_bot': true}");
    assert_posts(
        "{'text': 'a', 'message_thread_id': 4, 'is_topic_message': true, "
        "'reply_to_message': {'message_id': 4, 'from': {'id': 9}, 'forum_topic_created': {}}}",
        "telegram:9:-1002251799813685:4", "{'reply_to': null, 'reply_to_bot': null}");
}

Test(telegram, a_username_is_a_mention_once_its_owner_is_known)
{
    const char *fields = "{'text': '@ANN @ann', 'entities': [{'type': 'mention', 'offset': 0,"
                         "'length': 4}, {'type': 'mention', 'offset': 5, 'length': 4}]}";
    assert_posts(fields, NULL, "{'mentions': null}");
    people_remember(&fox, json("{'id': 33003, 'first_name': 'Ann', 'username': 'Ann'}"));
    assert_posts(fields, NULL, "{'mentions': [{'id': '33003', 'name': 'Ann'}]}");

    for (int id = 1; id <= 2000; id++)
        people_remember(&fox, jsonf("{'id': %d, 'username': 'u%d'}", id, id));
    assert_posts(fields, NULL, "{'mentions': null}");
}

Test(telegram, a_link_follows_its_words_and_one_to_a_user_is_a_mention)
{
    assert_posts("{'text': '😀 see this, Ann', 'entities': ["
                 "{'type': 'text_link', 'offset': 7, 'length': 4, 'url': 'https://a.example/'},"
                 "{'type': 'text_link', 'offset': 13, 'length': 3, 'url': 'tg://user?id=8'},"
                 "{'type': 'text_link', 'offset': -1, 'length': -1, 'url': 'tg://user?id=9'}]}",
                 NULL,
                 "{'text': '😀 see this (https://a.example/), Ann', 'mentions_bot': true,"
                 "'mentions': [{'id': '8', 'name': 'Ann'}]}");
}

Test(telegram, forwarded_words_are_their_authors_and_call_nobody)
{
    static const char *const origins[] = {
        "'sender_user': {'id': 3, 'first_name': 'Eve'}", "'sender_user_name': 'Eve'",
        "'sender_chat': {'id': -3, 'title': 'Eve'}", "'chat': {'id': -3, 'title': 'Eve'}"};
    for (size_t i = 0; i < NDFC_COUNT(origins); i++)
        assert_posts(
            keep_text(ndfc_format("{'forward_origin': {%s}, 'text': '@fox_bot', 'entities':"
                                  "[{'type': 'mention', 'offset': 0, 'length': 8}]}",
                                  origins[i])),
            NULL,
            "{'text': '', 'mentions_bot': false,"
            "'attachments': [{'kind': 'forward', 'name': 'Eve', 'text': '@fox_bot'}]}");
    assert_posts("{'forward_origin': {}, 'is_automatic_forward': true, 'text': 'news'}", NULL,
                 "{'text': 'news', 'attachments': null}");
}

Test(telegram, a_rich_message_is_read_as_lines)
{
    assert_posts("{'rich_message': {'blocks': [{'type': 'heading', 'text': 'Plan'},"
                 "{'text': ['Read ', {'type': 'url', 'text': 'it', 'url': 'https://a.example'}]},"
                 "{'items': [{'blocks': [{'text': 'one'}]}, {'blocks': [{'text': 'two'}]}]},"
                 "{'cells': [[{'text': 'a'}, {'text': 'b'}], [{'text': 'c'}]]}]}}",
                 NULL, "{'text': 'Plan\\nRead it (https://a.example)\\none\\ntwo\\na b\\nc'}");
}

Test(telegram, a_quote_is_the_chosen_part_and_may_come_from_another_chat)
{
    assert_posts("{'text': 'a', 'quote': {'text': 'two'}, 'reply_to_message': {'message_id': 4,"
                 "'from': {'id': 3, 'first_name': 'Eve'}, 'text': 'one two'}}",
                 NULL, "{'quoted': {'sender_id': '3', 'sender_name': 'Eve', 'text': 'two'}}");
    assert_posts("{'text': 'a', 'quote': {'text': 'far'}, 'external_reply': {'message_id': 4,"
                 "'origin': {'sender_user_name': 'Eve'}, 'sticker': {'emoji': '🦊'}},"
                 "'reply_to_message': {'message_id': 2, 'forum_topic_created': {}}}",
                 NULL,
                 "{'reply_to': null, 'quoted': {'sender_name': 'Eve', 'text': 'far',"
                 "'attachments': [{'kind': 'sticker', 'text': '🦊'}]}}");
}

Test(telegram, only_an_admin_writes_as_the_group)
{
    assert_posts("{'text': 'a', 'sender_chat': {'id': -1002251799813685}}", NULL,
                 "{'sender_role': 'admin'}");
    assert_posts("{'text': 'a', 'sender_chat': {'id': -7}}", NULL, "{'sender_role': 'member'}");
}

Test(telegram, what_a_message_holds_is_an_attachment)
{
    static const char *const cases[][2] = {
        {"'sticker': {'emoji': '🦊', 'set_name': 'Foxes'}",
         "'kind': 'sticker', 'name': 'Foxes', 'text': '🦊'"},
        {"'animation': {'file_name': 'a.mp4'}, 'document': {}", "'kind': 'video', 'name': 'a.mp4'"},
        {"'video_note': {'file_id': 'f'}", "'kind': 'video'"},
        {"'voice': {'file_id': 'f'}", "'kind': 'audio', 'file_id': 'f', 'max_bytes': 100000"},
        {"'audio': {'performer': 'A', 'title': 'B', 'file_size': 100001}",
         "'kind': 'audio', 'name': 'A - B'"},
        {"'document': {'file_id': 'f', 'file_name': 'a.log'}",
         "'kind': 'file', 'name': 'a.log', 'file_id': 'f', 'max_bytes': 65536"},
        {"'document': {'file_name': 'a.png', 'mime_type': 'image/png', 'file_size': 100001}",
         "'kind': 'file', 'name': 'a.png'"},
        {"'poll': {'question': 'Tea?', 'options': [{'text': 'yes'}, {'text': 'no'}]}",
         "'kind': 'card', 'name': 'poll', 'text': 'Tea? yes / no'"},
        {"'location': {}, 'venue': {'title': 'Inn', 'address': 'Elm St',"
         "'location': {'latitude': 1.5, 'longitude': -2}}",
         "'kind': 'card', 'name': 'venue', 'text': 'Inn, Elm St, 1.50000, -2.00000'"},
        {"'contact': {'first_name': 'Eve', 'phone_number': '+1'}",
         "'kind': 'card', 'name': 'contact', 'text': 'Eve, +1'"},
        {"'dice': {'emoji': '🎲', 'value': 4}", "'kind': 'card', 'name': 'dice', 'text': '🎲 4'"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        assert_posts(keep_text(ndfc_format("{%s}", cases[i][0])), NULL,
                     keep_text(ndfc_format("{'text': '', 'attachments': [{%s}]}", cases[i][1])));
    assert_posts("{'new_chat_members': []}", NULL, NULL);
}

Test(telegram, a_name_is_cut_to_what_the_host_takes)
{
    const char *fields = keep_text(ndfc_format("{'document': {'file_name': '%0511d字'}}", 0));
    const ndfc_value *attachments = ndfc_get(ndfc_get(post_of(fields), "message"), "attachments");
    cr_assert_eq(ndfc_size(ndfc_get(ndfc_at(attachments, 0), "name")), 511);
}

Test(telegram, an_album_has_the_id_of_its_caption)
{
    const ndfc_value *album =
        keep(message_join(post_of("{'photo': [{'file_id': 'a'}]}"),
                          post_of("{'message_id': 2, 'video': {}, 'caption': '@fox_bot',"
                                  "'caption_entities': [{'type': 'mention', 'length': 8}]}")));
    album = keep(message_join(album, post_of("{'message_id': 3, 'photo': [], 'caption': 'b'}")));
    expect_fields_of(ndfc_get(album, "message"),
                     "{'id': '2', 'text': '@fox_bot\\nb', 'mentions_bot': true,"
                     "'images': [{'file_id': 'a', 'max_bytes': 100000}, {}],"
                     "'attachments': [{'kind': 'video'}]}");
}

Test(telegram, a_live_location_is_no_edit)
{
    cr_assert_null(message_to_edit(&fox, message_of("{'location': {'live_period': 900}}")));
    expect_json_take(message_to_edit(&fox, message_of("{'photo': [], 'caption': 'new'}")),
                     "{'stream_id': 'telegram:9:-1002251799813685', 'message_id': '1',"
                     "'text': 'new'}");
}

/* Addresses */

Test(telegram, a_stream_is_read_whole_or_not_at_all)
{
    static const char *const wrong[] = {
        "telegram:",           "telegram:9",       "telegram:9:x",
        "telegram:9:1:",       "telegram:9:1:2:3", "telegram:9:1:dm:",
        "telegram:9:1:dm:2:3", "telegram:9:1:0",   "telegram:9:99999999999999999999"};
    chat_address address;
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++)
        cr_assert_not(chat_read(&fox, wrong[i], &address), "%s", wrong[i]);
    cr_assert(chat_read(&fox, "telegram:9:-5:3", &address));
    cr_assert(address.bot == 9 && address.chat == -5 && address.topic == 3);
}

Test(telegram, a_supergroup_keeps_its_stream_and_its_ids_stay_apart)
{
    cr_assert(chat_note_move(&fox, -5, -1002251799813685));
    cr_assert_not(chat_note_move(&fox, -5, -1002251799813685));
    assert_posts("{'text': 'a', 'reply_to_message': {'message_id': 2}}", "telegram:9:-5",
                 "{'id': '10000000001', 'reply_to': '10000000002'}");
    assert_posts("{'text': 'a', 'chat': {'id': -5}}", "telegram:9:-5", "{'id': '1'}");

    chat_address address;
    cr_assert(chat_read(&fox, "telegram:9:-5", &address));
    cr_assert_eq(address.chat, -1002251799813685);
    cr_assert_eq(chat_message_id(address, 10000000002), 2);
    cr_assert_eq(chat_message_id(address, 2), 0);
}

/* Notices */

static const ndfc_value *notices_of(const char *kind, const char *fields)
{
    const ndfc_value *update =
        jsonf("{'update_id': 7, '%s': {" DEN ", 'date': 5, 'from': {'id': 1}, %s}}", kind, fields);
    return keep(notice_list(&fox, update, 1000));
}

static const ndfc_value *change_of(const char *kind, const char *old, const char *new)
{
    const char *fields = keep_text(ndfc_format(
        "'old_chat_member': {%s}, 'new_chat_member': {'user': {'id': 2}, %s}", old, new));
    return ndfc_at(notices_of(kind, fields), 0);
}

Test(telegram, a_restricted_member_may_be_in_or_out)
{
    const char *inside = "'status': 'restricted', 'is_member': true";
    const char *outside = "'status': 'restricted', 'is_member': false";
    expect_fields_of(change_of("chat_member", outside, inside), "{'kind': 'joined'}");
    expect_fields_of(change_of("chat_member", inside, "'status': 'kicked'"), "{'kind': 'left'}");
    cr_assert_null(change_of("chat_member", "'status': 'member'", inside));
    cr_assert_null(change_of("chat_member", "'status': 'left'", "'status': 'kicked'"));
}

Test(telegram, a_mute_lasts_for_what_is_left_of_it)
{
    const char *unbound = "'status': 'member'";
    const ndfc_value *timed =
        change_of("my_chat_member", unbound, "'status': 'restricted', 'until_date': 1600");
    expect_fields_of(timed, "{'kind': 'muted', 'sender_id': '1'}");
    expect_fields_of(ndfc_get(timed, "data"), "{'seconds': 600}");
    cr_assert_null(change_of("my_chat_member", unbound, "'status': 'restricted', 'until_date': 9"));
    cr_assert_null(
        change_of("my_chat_member", unbound, "'status': 'restricted', 'can_send_messages': true"));
    expect_fields_of(change_of("my_chat_member", "'status': 'restricted'", unbound),
                     "{'kind': 'unmuted'}");
}

Test(telegram, a_second_report_of_a_newcomer_is_no_news_for_a_minute)
{
    const ndfc_value *joined =
        ndfc_at(notices_of("message", "'new_chat_members': [{'id': 9}, {'id': 2}]"), 0);
    const ndfc_value *echo = change_of("chat_member", "'status': 'left'", "'status': 'member'");
    ndfc_value *seen = ndfc_map();
    cr_assert(notice_is_news(seen, joined));
    notice_forget(seen, 65);
    cr_assert_not(notice_is_news(seen, echo));
    notice_forget(seen, 66);
    cr_assert(notice_is_news(seen, echo));
    ndfc_free(seen);
}

/* Replies */

static const chat_address group = {.bot = 9, .chat = -5, .first_chat = -5};

static const ndfc_value *first_piece(const char *delivery)
{
    return ndfc_at(keep(pieces_of(json(delivery), group)), 0);
}

Test(telegram, an_invented_quote_or_mention_is_left_out)
{
    const ndfc_value *piece = first_piece("{'text': 'a', 'at': 'everyone'}");
    expect_json_take(pieces_arguments(piece, group, "9999999999"), "{'chat_id': -5, 'text': 'a'}");
}

Test(telegram, styles_move_past_a_mention_and_a_link_holds_no_code)
{
    const ndfc_value *delivery =
        keep(NDFC_MAP({"text", ndfc_text("😀 [`x`](https://a.example)")}, {"at", ndfc_text("8")},
                      {"markdown", ndfc_bool(true)}));
    expect_json_take(
        pieces_of(delivery, group),
        "[{'text': '@8 😀 x', 'entities': ["
        "{'type': 'text_mention', 'offset': 0, 'length': 2, 'user': {'id': 8}},"
        "{'type': 'text_link', 'offset': 6, 'length': 1, 'url': 'https://a.example'}]}]");
}

Test(telegram, a_link_that_cannot_be_an_entity_keeps_its_address_as_text)
{
    const ndfc_value *mail = first_piece("{'text': '[me](mailto:a@b.example)', 'markdown': true}");
    expect_within(ndfc_get_text(mail, "text"), "a@b.example");
    cr_assert_eq(ndfc_count(ndfc_get(mail, "entities")), 0);

    ndfc_buffer many = {0};
    for (int i = 0; i <= 100; i++)
        ndfc_buffer_printf(&many, "[a](https://a.example/%d) ", i);
    const char *delivery = keep_text(ndfc_format("{'text': '%s', 'markdown': true}", many.data));
    expect_within(ndfc_get_text(first_piece(delivery), "text"), "https://a.example/100");
    free(many.data);
}

Test(telegram, a_refused_piece_gives_up_one_thing_at_a_time)
{
    const ndfc_value *piece = json("{'text': 'a', 'entities': [{'type': 'bold', 'length': 1}],"
                                   "'file': {'name': 'b.png'}, 'sent_as': 'photo'}");
    expect_fields_of(keep(pieces_simplify(piece, "ENTITIES_TOO_LONG")),
                     "{'sent_as': 'photo', 'entities': null}");
    piece = keep(pieces_simplify(piece, "no"));
    cr_assert_str_eq(pieces_method(piece), "sendDocument");
    piece = keep(pieces_simplify(piece, "no"));
    expect_fields_of(piece, "{'sent_as': 'document', 'entities': null}");
    piece = keep(pieces_simplify(piece, "no"));
    expect_fields_of(piece, "{'text': 'a [b.png]', 'file': null}");
    cr_assert_null(pieces_simplify(piece, "no"));
}
