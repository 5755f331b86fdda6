#include "plugins/onebot/frame.h"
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
    reader reader = {{10}, "Mo"};
    incoming news = incoming_read(&reader, event, "1");
    ndfc_free(reader.wanted);
    ndfc_free(event);
    return news;
}

static void expect_message(const char *content, const char *expected)
{
    char *event = ndfc_format("{'post_type':'message','message_type':'group','group_id':5,"
                              "'user_id':7,'message_id':1,'message':%s}",
                              content);
    incoming news = read_event(event);
    ndfc_value *message = ndfc_copy(ndfc_get(news.params, "message"));
    ndfc_unset(message, "id");
    ndfc_unset(message, "sender_id");
    expect_json_take(message, expected);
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
    const char *expected = "{'reply_to':'-3','mentions_bot':true,'text':'@Mo look[face: 撇嘴]',"
                           "'images':[{'url':'http://a/b'}]}";
    expect_message("'[CQ:reply,id=-3][CQ:at,qq=10] look[CQ:face,id=1][CQ:image,url=http://a/b]'",
                   expected);
    expect_message("[{'type':'reply','data':{'id':-3}}, {'type':'at','data':{'qq':10}},"
                   " {'type':'text','data':{'text':'look'}}, {'type':'face','data':{'id':1}},"
                   " {'type':'image','data':{'file':'http://a/b'}}, null, 4]",
                   expected);
}

Test(incoming, keeps_the_nickname_of_someone_mentioned_out_of_the_text)
{
    expect_message("'[CQ:at,qq=8,name=@Mo fan] hello [CQ:at,qq=9][CQ:at,qq=8]'",
                   "{'text':'@8 hello @9 @8','mentions':[{'id':'8','name':'Mo fan'},{'id':'9'}]}");
    expect_message("'[CQ:at,qq=all]hello'", "{'text':'@all hello'}");
}

Test(incoming, names_a_picture_that_has_no_address)
{
    expect_message("{'type':'image','data':{'file':'a.jpg'}}", "{'text':'[image]'}");
    expect_message("{'type':'image','data':{'url':'file:///a.jpg'}}", "{'text':'[image]'}");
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

static const qq_chat group = {10, true, 5};
static const qq_chat friend = {10, false, 5};

static void expect_params_take(ndfc_value *action, const char *expected)
{
    expect_json(ndfc_get(keep(action), "params"), expected);
}

Test(outgoing, keeps_a_code_as_text_beside_a_quote_and_a_mention)
{
    expect_params_take(
        outgoing_action(group, json("'[CQ:x]'"), -3, 7),
        "{'group_id':5,'message':[{'type':'reply','data':{'id':'-3'}},"
        "{'type':'at','data':{'qq':'7'}},{'type':'text','data':{'text':' [CQ:x]'}}]}");
}

Test(outgoing, mentions_no_one_in_private)
{
    expect_params_take(outgoing_action(friend, json("'a'"), 0, 5),
                       "{'user_id':5,'message':[{'type':'text','data':{'text':'a'}}]}");
}

Test(outgoing, joins_pictures_to_the_last_text_and_sends_the_rest_alone)
{
    const ndfc_value *files = json("[{'kind':'image','data':'1'},{'kind':'image','data':'2'},"
                                   "{'kind':'audio','data':'3'},{'kind':'image','data':'4'}]");
    expect_json_take(outgoing_pieces_take(json_new("['a','b']"), files),
                     "['a',{'text':'b','images':['1','2']},{'kind':'audio','data':'3'},"
                     "{'text':'','images':['4']}]");
}

Test(outgoing, spreads_many_pictures_over_messages)
{
    ndfc_value *files = ndfc_list();
    for (int i = 0; i < 10; i++)
        ndfc_push(files, json("{'kind':'image','data':'x'}"));
    const ndfc_value *pieces = keep(outgoing_pieces_take(ndfc_list(), keep(files)));
    cr_expect_eq(ndfc_count(ndfc_get(ndfc_at(pieces, 0), "images")), 9);
    expect_json(ndfc_last(pieces), "{'text':'','images':['x']}");
}

Test(outgoing, gives_a_file_a_name_that_is_no_path)
{
    expect_params_take(
        outgoing_action(group, json("{'kind':'file','name':'../a/b.c','data':'x'}"), 0, 0),
        "{'group_id':5,'file':'x','name':'b.c'}");
    expect_params_take(
        outgoing_action(friend, json("{'kind':'file','name':'..','data':'x'}"), 0, 0),
        "{'user_id':5,'file':'x','name':'file'}");
}

Test(outgoing, fills_in_a_calls_chat_but_gives_no_message_two_receivers)
{
    expect_params_take(outgoing_call(group, "set_group_ban", json("{'user_id':'7'}")),
                       "{'group_id':5,'user_id':7}");
    expect_params_take(outgoing_call(group, "set_group_leave", json("{'group_id':'6'}")),
                       "{'group_id':6}");
    expect_params_take(outgoing_call(friend, "send_like", NULL), "{'user_id':5}");
    expect_params_take(outgoing_call(group, "send_private_msg", json("{'user_id':7}")),
                       "{'user_id':7}");
    expect_params_take(outgoing_call(group, "delete_msg", json("{'message_id':'-3@1700'}")),
                       "{'message_id':-3,'group_id':5}");
    expect_params_take(
        outgoing_call(group, "get_forward_msg", json("{'message_id':'7400000000000000001'}")),
        "{'message_id':'7400000000000000001','group_id':5}");
}

Test(frame, writes_bytes_as_a_file_of_any_size)
{
    enum {
        SIZE = 100001
    };
    char *bytes = memset(ndfc_alloc(SIZE), 0xfb, SIZE);
    const ndfc_value *action =
        keep(NDFC_MAP({"a\"", NDFC_LIST(NULL, ndfc_bytes(bytes, SIZE))}, {"b", ndfc_map()}));
    expect_text_take(frame_write(action),
                     keep_text(ndfc_format("{\"a\\\"\":[null,\"base64://%s\"],\"b\":{}}",
                                           keep_text(ndfc_base64(bytes, SIZE)))));
    free(bytes);
}

Test(frame, drops_only_what_is_nested_too_deeply)
{
    char opening[5001] = "";
    char closing[5001] = "";
    memset(opening, '[', 5000);
    memset(closing, ']', 5000);
    const char *text = keep_text(
        ndfc_format("{\"a\":\"\\\"%s\",\"deep\":%s\"]\"%s,\"z\":1}", opening, opening, closing));
    ndfc_value *frame = NULL;
    cr_assert(frame_read(text, strlen(text), &frame, NULL));
    cr_expect_eq(ndfc_size(ndfc_get(keep(frame), "a")), 5001);
    cr_expect_eq(ndfc_count(ndfc_get(frame, "deep")), 1);
    cr_expect_eq(ndfc_get_int(frame, "z"), 1);
    cr_expect_not(frame_read(opening, strlen(opening), &frame, NULL));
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
        {"{'status':'failed','retcode':404}", OUTGOING_REJECTED},
        {"{'status':'failed','retcode':200}", OUTGOING_UNKNOWN},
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

Test(frame, any_text_is_read_back_as_it_was_written)
{
    ndfc_value *action = NDFC_MAP({"text", ndfc_text("\"一\"\\\n\x01\x7f/")}, {"none", ndfc_list()},
                                  {"numbers", NDFC_LIST(ndfc_int(-7), ndfc_float(0.5))});
    char *written = frame_write(action);
    cr_expect(ndfc_equal(keep(ndfc_json(written)), action), "%s", written);
    free(written);
    ndfc_free(action);
}
