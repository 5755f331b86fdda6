#include "plugins/telegram/message.h"
#include "test/support/values.h"

/* `fields` go into a message of a group, and `expected` is part of the message posted. */
static void assert_posts(const char *fields, const char *stream_id, const char *expected)
{
    ndfc_value *me = json_new("{'id': 9, 'username': 'fox_bot'}");
    ndfc_value *message = json_new("{'message_id': 1, 'date': 5, 'chat': {'id': -1002251799813685,"
                                   "'type': 'supergroup', 'title': 'Den'}}");
    ndfc_value *more = json_new(fields);
    ndfc_set_all(message, more);

    ndfc_value *post = message_to_post(message, me);
    cr_assert_eq(!post, !expected);
    if (stream_id)
        cr_assert_str_eq(ndfc_get_text(post, "stream_id"), stream_id);
    if (expected)
        expect_fields_of(ndfc_get(post, "message"), expected);
    ndfc_free(post);
    ndfc_free(more);
    ndfc_free(message);
    ndfc_free(me);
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

Test(telegram, field_case_12_other_peoples_mentions_are_listed)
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

Test(telegram, attachments_are_named_and_service_messages_are_not_posted)
{
    assert_posts("{'sticker': {'emoji': '🦊'}}", NULL, "{'text': '[sticker 🦊]'}");
    assert_posts("{'animation': {}, 'document': {}, 'caption': 'ha'}", NULL,
                 "{'text': '[animation] ha'}");
    assert_posts("{'new_chat_members': []}", NULL, NULL);
}

Test(telegram, a_stream_is_read_whole_or_not_at_all)
{
    static const char *const wrong[] = {
        "telegram:",     "telegram:9",       "telegram:9:x",
        "telegram:9:1:", "telegram:9:1:2:3", "telegram:9:99999999999999999999"};
    chat_address address;
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++)
        cr_assert_not(message_read_stream(wrong[i], &address), "%s", wrong[i]);
    cr_assert(message_read_stream("telegram:9:-5:3", &address));
    cr_assert(address.bot == 9 && address.chat == -5 && address.topic == 3);
}

Test(telegram, an_invented_quote_or_mention_is_left_out)
{
    ndfc_value *delivery = json_new("{'text': 'a', 'reply_to': '9999999999', 'at': 'everyone'}");
    ndfc_value *arguments = message_to_send(delivery, (chat_address){9, -5}, "a", true);
    expect_fields_of(arguments, "{'text': 'a', 'reply_parameters': null, 'entities': null}");
    ndfc_free(arguments);
    ndfc_free(delivery);
}
