/* What the segments of a QQ message become. */
#include "plugins/onebot/content.h"
#include "plugins/onebot/incoming.h"
#include "test/support/values.h"

static size_t questions;

/* The message of an event in group 5, where the client answers each action with `client[action]`.
 */
static const ndfc_value *read_with(const ndfc_value *content, const ndfc_value *client)
{
    ndfc_value *event = json_new("{'post_type':'message','message_type':'group','group_id':5,"
                                 "'user_id':7,'message_id':1}");
    ndfc_set(event, "message", content);
    ndfc_value *answers = ndfc_map();
    keep(event);
    keep(answers);
    for (;;) {
        reader reader = {{10}, "Mo", 8, answers};
        const ndfc_value *params = keep(incoming_read(&reader, event, "").params);
        questions = ndfc_count(answers);
        if (!keep(reader.wanted))
            return ndfc_get(params, "message");
        for (size_t i = 0; i < ndfc_count(reader.wanted); i++)
            ndfc_set(answers, ndfc_key_at(reader.wanted, i),
                     ndfc_get(client, ndfc_get_text(ndfc_at(reader.wanted, i), "action")));
    }
}

static const ndfc_value *attachments_of(const char *content, const char *client)
{
    return ndfc_get(read_with(json(content), json(client)), "attachments");
}

static void expect_card(const char *type, const char *source, const char *expected)
{
    ndfc_value *data = NDFC_MAP({"data", ndfc_text_take(unquote(source))});
    const ndfc_value *segment = keep(NDFC_MAP({"type", ndfc_text(type)}, {"data", data}));
    expect_json(ndfc_get(read_with(segment, NULL), "attachments"),
                keep_text(ndfc_format("[{'kind':'card'%s}]", expected)));
}

Test(qq_cards, json_of_each_common_app)
{
    expect_card("json", "{'meta':{'news':{'title':'T','desc':'D','jumpUrl':'https://a/b'}}}",
                ",'name':'T','text':'D https://a/b'");
    expect_card(
        "json",
        "{'meta':{'detail_1':{'title':'App','desc':'D','url':'m.q/1','qqdocurl':'https://v'}}}",
        ",'name':'App','text':'D https://v'");
    expect_card("json",
                "{'meta':{'contact':{'nickname':'Ann','contact':'8','jumpUrl':'mqqapi://c'}}}",
                ",'name':'Ann','text':'8'");
    expect_card("json", "{'prompt':'Rules','meta':{'mannounce':{'encode':1,'title':'UnVsZXM='}}}",
                ",'name':'Rules'");
    expect_card("json", "{'broken", "");
}

Test(qq_cards, xml_even_if_it_is_broken)
{
    expect_card("xml",
                "<?xml version='1.0'?><msg brief='B' url='https://a/?b&amp;c'><item><title>"
                "<![CDATA[T]]></title><summary> S </summary></item><source url='http://x'/></msg>",
                ",'name':'T','text':'S https://a/?b&c'");
    expect_card("xml", "<msg brief='B'><item><summary>S", ",'name':'B','text':'S'");
    expect_card("xml", "", "");
}

Test(qq_cards, xml_entities_are_not_expanded)
{
    expect_card("xml", "<!DOCTYPE m [<!ENTITY a 'more'>]><m><title>T&a;</title></m>",
                ",'name':'T'");
}

Test(qq_cards, the_standards_own_segments)
{
    expect_json(
        attachments_of("'[CQ:share,url=http://a,title=T,content=D][CQ:contact,type=group,id=6]"
                       "[CQ:music,type=163,id=4]'",
                       "null"),
        "[{'kind':'card','name':'T','text':'D http://a'},"
        " {'kind':'card','name':'contact','text':'QQ group 6'},"
        " {'kind':'card','name':'music','text':'163 4'}]");
}

Test(qq_cards, a_place_that_lagrange_reports_twice_is_one)
{
    expect_json(
        attachments_of(
            "[{'type':'json','data':{'data':{'meta':{'Location.Search':"
            "{'name':'Park','address':'Road','lat':'1.5','lng':'2'}}}}},"
            " {'type':'location','data':{'title':'Park','content':'Road','lat':1.5,'lon':2}}]",
            "null"),
        "[{'kind':'card','name':'Park','text':'Road geo:1.50000,2.00000'}]");
}

Test(qq_content, faces_and_throws_stay_in_their_place)
{
    const ndfc_value *message = read_with(
        json("[{'type':'face','data':{'id':'14','raw':{'faceText':'[new]'}}},"
             " {'type':'face','data':{'id':'0','raw':{'faceText':null}}}, "
             "{'type':'face','data':{'id':9999}},"
             " {'type':'face','data':null}, {'type':'dice','data':{'result':'6'}}, "
             "{'type':'dice','data':{}},"
             " {'type':'rps','data':{'result':3}}, {'type':'markdown','data':{'content':'# T'}},"
             " {'type':'keyboard','data':{}}]"),
        NULL);
    expect_json(ndfc_get(message, "text"), "'[face: new][face: 惊讶][face][face][dice: 6][dice]"
                                           "[rock-paper-scissors: rock]# T[keyboard]'");
}

Test(qq_content, a_shop_sticker_is_named_and_any_other_is_a_picture)
{
    expect_fields_of(
        read_with(json("'[CQ:mface,summary=&#91;hug&#93;,url=http://a/1]"
                       "[CQ:image,summary=&#91;bye&#93;,emoji_id=f,url=http://a/2]"
                       "[CQ:image,summary=&#91;动画表情&#93;,url=http://a/3]'"),
                  NULL),
        "{'attachments':[{'kind':'sticker','name':'hug'},{'kind':'sticker','name':'bye'}],"
        "'images':[{'url':'http://a/3'}]}");
}

Test(qq_content, only_a_small_file_is_fetched)
{
    expect_json(
        attachments_of("'[CQ:file,file=a.txt,file_id=1,file_size=9][CQ:file,file=b.zip,"
                       "file_id=2,file_size=70000,url=http://a/b][CQ:video,url=http://a/v]'",
                       "{'get_group_file_url':{'url':'http://a/a'}}"),
        "[{'kind':'file','name':'a.txt','url':'http://a/a','max_bytes':65536},"
        " {'kind':'file','name':'b.zip'}, {'kind':'video'}]");
}

Test(qq_content, voice_never_comes_from_a_path_or_past_the_limit)
{
    const char *voice = "'[CQ:record,file=a.amr,path=/a,url=/a]'";
    expect_json(attachments_of(voice, "{'get_record':{'file':'/a.wav','url':'file:///a.wav'}}"),
                "[{'kind':'audio'}]");
    expect_json(attachments_of(voice, "{'get_record':{'base64':'AAAAAAAAAAAA'}}"),
                "[{'kind':'audio'}]");
    expect_json(attachments_of(voice, "{'get_record':{'base64':'!!!!'}}"), "[{'kind':'audio'}]");
    const ndfc_value *heard = ndfc_at(attachments_of(voice, "{'get_record':{'base64':'aGk='}}"), 0);
    cr_expect(ndfc_equal(ndfc_get(heard, "data"), keep(ndfc_bytes("hi", 2))));
}

Test(qq_forward, names_each_author_and_indents_further_lines)
{
    const char *client =
        "{'get_forward_msg':{'message':["
        "{'type':'node','data':{'user_id':'8','nickname':'Ann','content':'one\\nBob: two'}},"
        "{'type':'node','data':{'user_id':'9','content':'[CQ:image,url=http://"
        "a][CQ:at,qq=10][CQ:file,file=f]'}}]}}";
    const char *expected = "{'mentions_bot':null,'images':null,'attachments':[{'kind':'forward',"
                           "'text':'Ann: one\\n  Bob: two\\n9: [image]@Mo [file: f]'}]}";
    expect_fields_of(read_with(json("'[CQ:forward,id=x]'"), json(client)), expected);
    expect_fields_of(read_with(json("{'type':'json','data':{'data':{'app':'com.tencent.multimsg',"
                                    "'meta':{'detail':{'resid':'x'}}}}}"),
                               json(client)),
                     expected);
}

Test(qq_forward, one_that_holds_itself_is_cut)
{
    expect_json(
        attachments_of("'[CQ:forward,id=x]'",
                       "{'get_forward_msg':{'messages':[{'sender':{'nickname':'A'},"
                       "'message':'[CQ:forward,id=x]'}]}}"),
        "[{'kind':'forward','text':'A: [forward]\\n  A: [forward]\\n    A: [forward]\\n      …'}]");
}

Test(qq_forward, is_bounded_in_questions_and_bytes)
{
    char words[301] = "";
    memset(words, 'w', 300);
    ndfc_value *messages = ndfc_list();
    for (int i = 0; i < 500; i++)
        ndfc_push(messages, jsonf("{'nickname':'A','content':'%s[CQ:forward,id=%d]'}",
                                  i < 50 ? "" : words, i));
    const ndfc_value *client =
        keep(NDFC_MAP({"get_forward_msg", NDFC_MAP({"messages", messages})}));
    const ndfc_value *attachments =
        ndfc_get(read_with(json("'[CQ:forward,id=a][CQ:forward,id=b]'"), client), "attachments");
    cr_expect_leq(questions, READER_MAX_LOOKUPS);
    const char *text = ndfc_get_text(ndfc_at(attachments, 0), "text");
    cr_expect(strlen(text) > 1000 && strlen(text) <= 8000 + strlen("…"), "%zu", strlen(text));
    expect_json(ndfc_last(attachments), "{'kind':'forward','text':'…'}");
}

static const ndfc_value *quoting(const char *found)
{
    return read_with(json("'[CQ:reply,id=3]why?'"), jsonf("{'get_msg':%s}", found));
}

Test(qq_quote, holds_words_and_pictures_but_mentions_nobody)
{
    expect_fields_of(
        quoting("{'message_type':'group','sender':{'user_id':8,'nickname':'Ann'},"
                "'message':'[CQ:reply,id=2][CQ:at,qq=10] hi[CQ:image,url=http://a]'}"),
        "{'reply_to':'3','mentions_bot':null,'reply_to_bot':null,'quoted':{'sender_id':'8',"
        "'sender_name':'Ann','text':'@Mo hi','images':[{'url':'http://a'}]}}");
    cr_expect_eq(questions, 1);
    expect_fields_of(quoting("{'user_id':10,'message':'mine'}"), "{'reply_to_bot':true}");
}

Test(qq_quote, of_another_chat_or_of_nothing_is_left_to_the_host)
{
    const char *answers[] = {
        "null", "{'message_id':3}", "{'user_id':8,'message':[]}",
        "{'message_type':'private','user_id':8,'message':'secret'}",
        "{'message_type':'group','group_id':6,'user_id':8,'message':'secret'}"};
    for (size_t i = 0; i < NDFC_COUNT(answers); i++)
        expect_fields_of(quoting(answers[i]), "{'reply_to':'3','quoted':null}");
}
