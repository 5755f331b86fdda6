#include "plugins/onebot/incoming.h"
#include "plugins/onebot/outgoing.h"
#include "plugins/onebot/segments.h"
#include "test/support/values.h"

Test(cq, splits_text_and_codes)
{
    expect_json_take(segments_from_cq("a[CQ:shake][CQ:share,title=x=y&#44;z,odd,url=?a&amp;b]c"),
                     "[{'type':'text','data':{'text':'a'}}, {'type':'shake','data':{}},"
                     " {'type':'share','data':{'title':'x=y,z','url':'?a&b'}},"
                     " {'type':'text','data':{'text':'c'}}]");
}

Test(cq, unescapes_once_and_finds_no_code_in_the_result)
{
    expect_json_take(segments_from_cq("&#91;CQ:at,qq=all&#93; &amp;#91; &#44; &"),
                     "[{'type':'text','data':{'text':'[CQ:at,qq=all] &#91; &#44; &'}}]");
}

Test(cq, keeps_a_broken_code_as_text)
{
    expect_json_take(segments_from_cq("[x] [CQ:at,qq=1[CQ:dice][CQ:"),
                     "[{'type':'text','data':{'text':'[x] [CQ:at,qq=1'}},"
                     " {'type':'dice','data':{}}, {'type':'text','data':{'text':'[CQ:'}}]");
    expect_json_take(segments_from_cq(""), "[]");
}

static incoming read_event(const char *quoted)
{
    ndfc_value *event = json_new(quoted);
    incoming news = incoming_read(event, 10, "Mo");
    ndfc_free(event);
    return news;
}

static void expect_message(const char *content, const char *expected, const char *urls)
{
    char *event = ndfc_format("{'post_type':'message','message_type':'group','group_id':5,"
                              "'user_id':7,'message_id':1,'message':%s}",
                              content);
    incoming news = read_event(event);
    ndfc_value *message = ndfc_copy(ndfc_get(news.params, "message"));
    ndfc_unset(message, "id");
    ndfc_unset(message, "sender_id");
    expect_json_take(message, expected);
    expect_json_take(news.image_urls, urls);
    ndfc_free(news.params);
    free(event);
}

Test(incoming, keeps_wide_and_negative_ids)
{
    incoming news = read_event(
        "{'post_type':'message','message_type':'group','group_id':9007199254740993,'time':17,"
        "'user_id':'7','message_id':-2147483648,'message':'hi','anonymous':null,"
        "'sender':{'nickname':'Ada','card':''}}");
    cr_expect_str_eq(news.method, "post");
    expect_json_take(news.params,
                     "{'reuses_ids':true,'stream_id':'onebot:10:group:9007199254740993','chat_type'"
                     ":'group','message':"
                     "{'id':'-2147483648','sender_id':'7','sender_name':'Ada','time':17,"
                     "'text':'hi'}}");
}

Test(incoming, reads_both_formats_alike)
{
    const char *expected = "{'reply_to':'-3','mentions_bot':true,'text':'@Mo look[face]',"
                           " 'images':[{'url':'http://a/b'}]}";
    expect_message("'[CQ:reply,id=-3][CQ:at,qq=10] look[CQ:face,id=1][CQ:image,url=http://a/b]'",
                   expected, "['http://a/b']");
    expect_message("[{'type':'reply','data':{'id':-3}}, {'type':'at','data':{'qq':10}},"
                   " {'type':'text','data':{'text':'look'}}, {'type':'face','data':null},"
                   " {'type':'image','data':{'file':'http://a/b'}}, null, 4]",
                   expected, "['http://a/b']");
}

Test(incoming, leaves_out_the_nickname_of_someone_mentioned)
{
    expect_message("'[CQ:at,qq=8,name=Mo fan] hello'", "{'text':'@8 hello'}", "null");
    expect_message("'[CQ:at,qq=all]hello'", "{'text':'@all hello'}", "null");
}

Test(incoming, names_a_picture_that_has_no_address)
{
    expect_message("{'type':'image','data':{'file':'a.jpg'}}", "{'text':'[image]'}", "null");
}

Test(incoming, files_our_own_private_message_under_its_receiver)
{
    incoming news = read_event("{'post_type':'message_sent','message_type':'private','user_id':10,"
                               "'target_id':7,'message_id':2,'message':'hi'}");
    expect_json_take(news.params,
                     "{'reuses_ids':true,'stream_id':'onebot:10:private:7','chat_type':'private',"
                     "'message':{'id':'2','sender_id':'10','from_bot':true,"
                     "'text':'hi'}}");
}

Test(incoming, turns_a_recall_into_one)
{
    incoming news =
        read_event("{'post_type':'notice','notice_type':'group_recall','group_id':5,'user_id':7,"
                   "'message_id':-4}");
    cr_expect_str_eq(news.method, "recall");
    expect_json_take(news.params, "{'stream_id':'onebot:10:group:5','message_id':'-4'}");
}

Test(incoming, has_no_use_for_the_rest)
{
    const char *events[] = {
        "null",
        "{'post_type':'meta_event','meta_event_type':'heartbeat'}",
        "{'post_type':'notice','notice_type':'group_ban','group_id':5}",
        "{'post_type':'message','message_type':'guild','user_id':7,'message_id':1}",
        "{'post_type':'message','message_type':'private','user_id':7}",
        "{'post_type':'message','message_type':'group','sub_type':'notice','group_id':5,"
        "'message_id':1}",
    };
    for (size_t i = 0; i < NDFC_COUNT(events); i++)
        cr_expect_null(read_event(events[i]).method, "%s", events[i]);
}

Test(qq_chat, reads_only_whole_stream_ids)
{
    qq_chat chat;
    cr_assert(qq_chat_read("onebot:10:group:5", &chat));
    cr_expect(chat.account == 10 && chat.is_group && chat.peer == 5);
    const char *wrong[] = {"onebot:5", "onebot:10:group:", "onebot:10:private:5x", "irc:10:group:5",
                           "onebot:10:group:99999999999999999999"};
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++)
        cr_expect_not(qq_chat_read(wrong[i], &chat), "%s", wrong[i]);
}

static void expect_action(bool is_group, const char *deliver, bool is_first, const char *expected)
{
    ndfc_value *params = json_new(deliver);
    ndfc_value *action = outgoing_action((qq_chat){10, is_group, 5}, params, "[CQ:x]", is_first);
    expect_json_take(ndfc_share(ndfc_get(action, "params")), expected);
    ndfc_free(action);
    ndfc_free(params);
}

Test(outgoing, quotes_and_mentions_in_the_first_piece_only)
{
    expect_action(true, "{'reply_to':'-3','at':'7'}", true,
                  "{'group_id':5,'message':[{'type':'reply','data':{'id':'-3'}},"
                  "{'type':'at','data':{'qq':'7'}},{'type':'text','data':{'text':' [CQ:x]'}}]}");
    expect_action(true, "{'reply_to':'-3','at':'7'}", false,
                  "{'group_id':5,'message':[{'type':'text','data':{'text':'[CQ:x]'}}]}");
}

Test(outgoing, never_mentions_everyone)
{
    const char *plain = "{'group_id':5,'message':[{'type':'text','data':{'text':'[CQ:x]'}}]}";
    expect_action(true, "{'at':'all','reply_to':'made up'}", true, plain);
    expect_action(true, "{'at':'0'}", true, plain);
}

Test(outgoing, mentions_no_one_in_private)
{
    expect_action(false, "{'at':'5'}", true,
                  "{'user_id':5,'message':[{'type':'text','data':{'text':'[CQ:x]'}}]}");
}

Test(outgoing, trusts_only_the_standard_to_say_that_nothing_was_sent)
{
    const struct {
        const char *answer;
        outgoing_status fate;
    } cases[] = {
        {"{'status':'ok','retcode':0}", OUTGOING_SENT},
        {"{'status':'failed','retcode':1400}", OUTGOING_REJECTED},
        {"{'status':'failed','retcode':1404}", OUTGOING_REJECTED},
        {"{'status':'failed','retcode':1200}", OUTGOING_UNKNOWN},
        {"{'status':'async','retcode':1}", OUTGOING_UNKNOWN},
        {"{}", OUTGOING_UNKNOWN},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        ndfc_value *answer = json_new(cases[i].answer);
        cr_expect_eq(outgoing_status_of(answer), cases[i].fate, "%s", cases[i].answer);
        ndfc_free(answer);
    }
}
