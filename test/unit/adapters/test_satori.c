#include "plugins/satori/content.h"
#include "plugins/satori/elements.h"
#include "plugins/satori/ids.h"
#include "plugins/satori/incoming.h"
#include "plugins/satori/logins.h"
#include "plugins/satori/outgoing.h"
#include "plugins/satori/position.h"
#include "plugins/satori/settings.h"
#include "test/support/values.h"

#define API "http://server/v1/"
#define PROXY API "proxy/"
#define LOGIN "'login':{'platform':'p','user':{'id':'bot'}}"

static recent *chats;

static void clear(void)
{
    recent_clear(&chats);
    free_kept();
}

TestSuite(satori, .fini = clear);

static resources some_resources(void)
{
    return (resources){API, json("['https://cdn.example','https://files.example/a/','','http://']"),
                       8};
}

static const ndfc_value *read_content(const char *content)
{
    resources resources = some_resources();
    content_setting setting = {json("{'platform':'p','id':'bot'}"), "Fox", &resources, "fox_bot"};
    return keep(content_read(&setting, content));
}

static void expect_words(const char *content, const char *words)
{
    cr_expect_str_eq(ndfc_get_text(read_content(content), "text"), words);
}

/* Names */

Test(satori, no_two_people_share_a_name)
{
    expect_json_take(ids_person("a/b", "c"), "'a%2Fb/c'");
    expect_json_take(ids_person("a", "b/c"), "'a/b/c'");
    expect_json_take(ids_person("sandbox:1", "@ada:example.org"), "'sandbox%3A1/@ada:example.org'");
    expect_json_take(ids_person("a", "x y,%20\n"), "'a/x%20y%2C%2520%0A'");
    expect_json_take(ids_user("a", "a/x%20y%2C%2520"), "'x y,%20'");
    cr_expect_null(ids_user("b", "a/1"));
    cr_expect_null(ids_account("a", "1\r\nHost: elsewhere"));
}

Test(satori, a_stream_id_gives_back_its_ids)
{
    const ndfc_value *account = json("{'platform':'m:x','id':'@b:group:{id}'}");
    expect_json_take(ids_read_stream(ndfc_as_text(keep(ids_group(account, "!r:private:m/1")))),
                     "{'platform':'m:x','id':'@b:group:{id}','channel_id':'!r:private:m/1'}");
    expect_json_take(ids_read_stream(ndfc_as_text(keep(ids_private(account, "@a:b/c")))),
                     "{'platform':'m:x','id':'@b:group:{id}','user_id':'@a:b/c'}");
    expect_json_take(ids_read_stream("satori:any:private:p/7"), "{'platform':'p','user_id':'7'}");
    const char *wrong[] = {"satori:p/1:private:q/7", "satori:p/1:group:",    "satori:p:group:1",
                           "satori:any:group:1",     "satori:any:private:7", "satori:p/%0A:group:1",
                           "onebot:p/1:group:1"};
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++)
        cr_expect_null(ids_read_stream(wrong[i]), "%s", wrong[i]);
}

Test(satori, settings_are_read_as_people_write_them)
{
    expect_text_take(settings_url("http://h:1/satori/V1/", NULL), "http://h:1/satori");
    expect_text_take(settings_url("wss://h/v1/events", NULL), "https://h");
    expect_text_take(settings_url("http://v1", NULL), "http://v1");
    ndfc_error error;
    cr_expect_null(settings_url("", &error));
    expect_within(error.text, "set url");
    cr_expect_null(settings_url("h:5140", &error));
    expect_within(error.text, "must be an address");
    expect_text_take(settings_token("bearer a+b/c\r"), "a+b/c");
    cr_expect_null(settings_token("a\nb"));
    cr_expect_null(settings_stray_owner(json("['onebot:1','satori:matrix/@a:b']")));
    cr_expect_str_eq(settings_stray_owner(json("['satori:kook:1']")), "satori:kook:1");
}

/* Content */

Test(satori, entities_are_undone_once)
{
    expect_words("&lt;a&gt; &quot;&#39;&#x1F98A; &amp;lt; &#38;gt;", "<a> \"'🦊 &lt; &gt;");
    expect_words("& &x; &#; &#0; &#xD800; &#99999999; &", "& &x; &#; &#0; &#xD800; &#99999999; &");
}

Test(satori, broken_markup_loses_no_words)
{
    expect_words("1 < 2 > 0 <3 <b", "1 < 2 > 0 <3 <b");
    expect_words("a</b>b<i>c<!-- <at id=\"1\"/> -->d<!-- e", "abcd<!-- e");
    expect_words("<b>a<br>b</b><quote id='1'>c", "a\nbc");
    expect_words("<b>\n  a b\n</b> c", "a b c");
}

Test(satori, layout_links_and_strange_elements_become_words)
{
    expect_words("a<p>b</p><p>c</p>d<br/>e<message>f</message>", "a\nb\nc\nd\ne\nf");
    expect_words("<a href='http://x/?a&amp;b'>here</a> <a href='http://y'>http://y</a>",
                 "here (http://x/?a&b) http://y");
    expect_words("<sharp id='1' name='den'/> <emoji id='2'/> <kook:card/> <button>Go</button>",
                 "#den [emoji: 2] [kook:card] Go");
}

Test(satori, only_the_bots_own_id_or_user_name_mentions_it)
{
    expect_json(read_content("<at name='Fox_bot'/>"), "{'text':'@Fox','mentions_bot':true}");
    expect_json(read_content("<at role='1' name='fox_bot'/>"), "{'text':'@fox_bot'}");
    expect_json(read_content("<at id='bot'/>ask <at id='7' name='Fox'/><at id='7'/>"),
                "{'text':'@Fox ask @p/7 @p/7','mentions_bot':true,"
                "'mentions':[{'id':'p/7','name':'Fox'}],'extra':{'mentioned':['@p/7','@p/7']}}");
    expect_json(read_content("<at type='all'/><at role='3' name='mods'/>"),
                "{'text':'@all @mods'}");
}

Test(satori, a_quote_is_kept_apart_from_the_words)
{
    expect_json(read_content("<quote id='5'><quote id='4'>older</quote><user id='bot' name='fox'/>"
                             "<member nick='Foxy'/><channel id='c'/><at id='bot'/> old"
                             "<img src='https://x/1'/></quote>new"),
                "{'text':'new','reply_to':'5','reply_to_bot':true,'quoted':{'sender_id':'p/bot',"
                "'sender_name':'Foxy','text':'@Fox old','images':[{'url':'https://x/1'}]}}");
    expect_json(read_content("<quote id='5'/>new"), "{'text':'new','reply_to':'5'}");
}

Test(satori, a_forward_has_a_line_for_each_message)
{
    expect_json(read_content("<message forward><message><author name='Ann'/>a<br/>Bo: b</message>"
                             "<message><img src='https://x/1'/><message forward/></message>"
                             "</message>"),
                "{'text':'','attachments':[{'kind':'forward',"
                "'text':'Ann: a\\n  Bo: b\\n[image][forward]'}]}");
}

Test(satori, size_and_nesting_are_bounded)
{
    expect_words(repeated_between(repeated("<b>", 1000), "x", 1, repeated("</b>", 1000)), "x");
    expect_words(repeated_between("", "<i/>", 100000, "late"), "…");
    cr_expect_eq(ndfc_count(keep(elements_read(repeated("<!--", 200000)))), 1);
    cr_expect_eq(ndfc_count(keep(elements_read(repeated("<a", 200000)))), 1);
    cr_expect_lt(ndfc_size(ndfc_get(read_content(repeated("字", 50000)), "text")), 65536);
    const ndfc_value *many = read_content(repeated("<img src='https://x/1'/>", 17));
    cr_expect_eq(ndfc_count(ndfc_get(many, "images")), 16);
    cr_expect_str_eq(ndfc_get_text(many, "text"), "[image]");
}

Test(satori, inline_files_together_fit_in_a_frame)
{
    content_setting setting = {NULL, "Fox", &(resources){API, NULL, 5 << 20}, ""};
    const char *image =
        keep_text(ndfc_format("<img src='data:;base64,%s'/>", repeated("AAAA", 1 << 20)));
    const ndfc_value *images = ndfc_get(keep(content_read(&setting, repeated(image, 3))), "images");
    cr_expect_eq(ndfc_size(ndfc_get(ndfc_at(images, 1), "data")), 3 << 20);
    expect_json(ndfc_at(images, 2), "{}");
}

static const ndfc_value *located(const char *source)
{
    resources resources = some_resources();
    ndfc_value *file = ndfc_map();
    resources_locate(&resources, file, source, 0);
    return keep(file);
}

Test(satori, only_files_are_asked_of_the_proxy)
{
    const char *cases[][2] = {
        {"internal:p/bot/f?id=a b", PROXY "internal:p/bot/f%3Fid=a%20b"},
        {"internal:p/bot/_tmp/x.png", PROXY "internal:p/bot/_tmp/x.png"},
        {PROXY "internal%3Ap/bot/f", PROXY "internal:p/bot/f"},
        {"https://cdn.example/1", PROXY "https://cdn.example/1"},
        {"https://cdn.example.org/1", "https://cdn.example.org/1"},
        {"https://files.example/a/../b", "https://files.example/a/../b"},
        {"internal:p/bot/_api/user.get", ""},
        {"internal:p/bot/%255Fapi/user.get", ""},
        {"internal:p/bot/_tmp//file", ""},
        {"internal:p/bot/f/%2e%2e/_api", ""},
        {"internal:p/bot/http://elsewhere.invalid/", ""},
        {"internal:p/bot/HTTP%253A//elsewhere.invalid/", ""},
        {"internal:p/bot/ //elsewhere.invalid/", ""},
        {"internal:p/bot/\t_api/user.get", ""},
        {"internal:p/bot/f%00%2f%2e%2e/_api", ""},
        {"internal:p/bot/_tmp/C:file", ""},
        {"internal://p/bot/_api/user.get", ""},
        {"internal:p/@bot:home/f/a:b", PROXY "internal:p/@bot:home/f/a:b"},
        {"https://files.example/a/.%09./b", "https://files.example/a/.%09./b"},
        {"http:///elsewhere.invalid/", "http:///elsewhere.invalid/"},
        {PROXY "http://elsewhere.invalid/", ""},
        {PROXY "../meta", ""},
        {API "meta", ""},
        {"internal:../bot/f", ""},
        {"file:///picture.png", ""},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_str_eq(ndfc_get_text(located(cases[i][0]), "url"), cases[i][1]);
    cr_expect_str_eq(ndfc_get_text(located("internal:p/bot/a b?c=%20"), "other_url"),
                     API "internal/p/bot/a%20b?c=%20");
    cr_expect_eq(ndfc_size(ndfc_get(located("data:a/b;base64,MTIzNDU2Nzg="), "data")), 8);
    expect_json(located("data:a/b;base64,MTIzNDU2Nzg5"), "{}");
}

/* Events */

static const ndfc_value *hear(const char *fields)
{
    incoming_setting setting = {json("{'name':'Fox','command_prefix':'!'}"),
                                json("[{'platform':'p','id':'twin'},{'platform':'q','id':'7'}]"),
                                some_resources(), &chats};
    incoming news =
        incoming_read(&setting, jsonf("{'sn':3,'timestamp':1500," LOGIN ",%s}", fields));
    ndfc_value *all = news.params ? ndfc_copy(news.params) : ndfc_map();
    ndfc_set_take(all, "method", ndfc_text(news.method));
    ndfc_set_take(all, "problem", ndfc_text(news.problem));
    ndfc_free(news.params);
    return keep(all);
}

static const ndfc_value *message_in(const char *fields)
{
    return ndfc_get(hear(fields), "message");
}

#define CREATED "'type':'message-created','message':{'id':'m','content':'hi'},"

Test(satori, a_message_carries_its_sender_and_its_route)
{
    expect_json(message_in(CREATED "'channel':{'id':'c','type':0},'guild':{'id':'g'},"
                                   "'user':{'id':7,'name':'ada','nick':'Ada'},'referrer':{'t':1},"
                                   "'member':{'roles':[{'id':'9','name':'admin'}]}"),
                "{'id':'m','text':'hi','sender_id':'p/7','sender_name':'Ada','time':1.5,"
                "'sender_role':'member',"
                "'extra':{'channel_id':'c','guild_id':'g','referrer':{'t':1}}}");
    expect_fields_of(message_in(CREATED "'channel':{'id':'c'},'user':{'id':'twin'},"
                                        "'member':{'roles':['admin','OWNER']}"),
                     "{'from_bot':true,'sender_role':'owner'}");
    expect_fields_of(hear(CREATED "'channel':{'id':'c'}"), "{'problem':'it names no sender'}");
    expect_fields_of(
        hear("'type':'message','message':{'id':'m'},'channel':{'id':'c'},'user':{'id':'7'}"),
        "{'problem':'it is empty'}");
    expect_fields_of(hear("'type':'send','channel':{'id':'c'}"), "{'method':'','problem':''}");
}

Test(satori, a_private_channel_is_known_by_what_was_written_in_it)
{
    const char *deletion =
        "'type':'message-deleted','message':{'id':'m'},'channel':{'id':'d','type':1}";
    expect_within(ndfc_get_text(hear(deletion), "problem"), "which chat");
    hear(CREATED "'channel':{'id':'d','type':1},'user':{'id':'7'}");
    expect_fields_of(hear(deletion), "{'method':'recall','stream_id':'satori:p/bot:private:p/7'}");
    expect_fields_of(hear(CREATED "'channel':{'id':'d','type':1},'user':{'id':'bot'}"),
                     "{'stream_id':'satori:p/bot:private:p/7'}");
    expect_fields_of(hear(CREATED "'channel':{'id':'private:8','type':1},'user':{'id':'bot'}"),
                     "{'stream_id':'satori:p/bot:private:p/8','chat_type':'private'}");
}

Test(satori, notices_find_their_conversation)
{
    const char *arrival = "'type':'guild-member-added','guild':{'id':'g'},'user':{'id':'7'}";
    expect_fields_of(hear(arrival), "{'stream_id':'satori:p/bot:group:g','id':'event:3:1500'}");
    cr_expect_null(ndfc_get(ndfc_get(ndfc_get(hear(arrival), "data"), "event"), "login"));
    hear(CREATED "'channel':{'id':'c','type':0},'guild':{'id':'g'},'user':{'id':'8'}");
    expect_fields_of(hear(arrival), "{'stream_id':'satori:p/bot:group:c','kind':'joined'}");
    expect_fields_of(hear("'type':'friend-request','user':{'id':'7'}"),
                     "{'stream_id':'satori:p/bot:private:p/7','kind':'request'}");
    expect_fields_of(hear("'type':'guild-member-added','guild':{'id':'g'},'user':{'id':'bot'}"),
                     "{'method':''}");
    expect_fields_of(ndfc_get(hear("'type':'reaction-added','channel':{'id':'c'},'user':{'id':'7'},"
                                   "'message':{'id':'m','content':'👍'}"),
                              "data"),
                     "{'emoji':'👍','message_id':'m'}");
}

Test(satori, a_slash_command_is_the_line_that_one_would_type)
{
#define COMMAND "'type':'interaction/command','channel':{'id':'c'},'user':{'id':'7'},"
    expect_fields_of(message_in(COMMAND "'message':{'id':'m','content':'mute 5'}"),
                     "{'id':'m','text':'!mute 5'}");
    expect_fields_of(
        message_in(COMMAND "'argv':{'name':'mute','arguments':['<b>'],'options':{'n':5}}"),
        "{'id':'event:3:1500','text':'!mute <b> 5'}");
}

Test(satori, logins_come_and_go)
{
    ndfc_value *logins = NULL;
    logins_reset(&logins,
                 json("[{'sn':1,'status':2},{'sn':2,'status':0,'platform':'q','self_id':'1'}]"));
    expect_fields_of(keep(logins_report(logins)), "{'health':'down'}");
    const ndfc_value *added = json(
        "{'type':'login-added','login':{'sn':5,'status':1,'platform':'p','user':{'id':'bot'}}}");
    cr_expect(logins_follow(&logins, added));
    expect_json_take(logins_report(logins),
                     "{'health':'ok','detail':'connected as p/bot','private_chats':"
                     "['satori:any:private:{id}','satori:p/bot:private:{id}']}");
    cr_expect(logins_follow(&logins, json("{'type':'login-updated','login':{'sn':5,'status':4}}")));
    expect_fields_of(keep(logins_report(logins)), "{'detail':'the Satori server has lost p/bot'}");
    cr_expect_null(logins_find(logins, "p", NULL));
    cr_expect(logins_follow(&logins, json("{'type':'message-created'," LOGIN "}")));
    cr_expect_not(logins_follow(&logins, json("{'type':'message-created'," LOGIN "}")));
    logins_follow(&logins, json("{'type':'login-removed'," LOGIN "}"));
    cr_expect_null(logins_find(logins, "p", "bot"));
    ndfc_free(logins);
}

Test(satori, the_position_does_not_jump_over_events_that_are_being_repeated)
{
    position self = {.read = 10};
    position_connect(&self);
    cr_expect_not(position_see(&self, (sighting){11, 1}));
    position_see(&self, (sighting){20, 1});
    position_tick(&self);
    position_see(&self, (sighting){12, 1});
    position_tick(&self);
    cr_expect_eq(self.read, 12);
    position_tick(&self);
    cr_expect_eq(self.read, 20);
    position_see(&self, (sighting){25, 1});
    cr_expect_eq(self.read, 25);
}

Test(satori, the_times_tell_a_repeated_event_from_one_after_a_restart)
{
    position before = {.read = -1};
    position_connect(&before);
    for (int64_t number = 1; number <= 200; number++)
        position_see(&before, (sighting){number, 1000 * number});
    position self = {0};
    position_load(&self, keep(position_write(&before)));
    position_connect(&self);
    cr_expect(position_is_past(&self, (sighting){200, 200000}));
    cr_expect(position_is_past(&self, (sighting){101, 101000}));
    cr_expect(position_is_past(&self, (sighting){1, 1000}));
    cr_expect_not(position_is_past(&self, (sighting){201, 200000}));
    cr_expect_not(position_is_past(&self, (sighting){3, 0}));
    cr_expect_not(position_is_past(&self, (sighting){3, 199500}));

    cr_expect(position_see(&self, (sighting){3, 199500}));
    cr_expect_eq(self.read, 0);
    cr_expect_not(position_is_past(&self, (sighting){1, 1000}));
    cr_expect_not(position_see(&self, (sighting){1, 1000}));
    expect_json_take(position_write(&self), "{'sn':1,'seen':[[199500,0],[1000,0]]}");
}

Test(satori, another_message_of_the_same_number_and_time_is_not_from_the_past)
{
    sighting first = position_sight(json("{'sn':1,'timestamp':5000,'message':{'id':'a'}}"));
    sighting other = position_sight(json("{'sn':1,'timestamp':5000,'message':{'id':'b'}}"));
    position before = {.read = -1};
    position_connect(&before);
    position_see(&before, first);
    position self = {0};
    position_load(&self, keep(position_write(&before)));
    position_connect(&self);
    cr_expect(position_is_past(&self, first));
    cr_expect_not(position_is_past(&self, other));
}

/* Replies */

static void expect_pieces(const char *text, bool is_markdown, size_t limit, const char *quoted)
{
    const ndfc_value *deliver =
        keep(NDFC_MAP({"text", ndfc_text(text)}, {"markdown", ndfc_bool(is_markdown)}));
    expect_json_take(outgoing_pieces(deliver, limit), quoted);
}

Test(satori, a_reply_is_escaped_after_it_is_cut)
{
    expect_pieces("<at type=\"all\"/> **a**", false, 99,
                  "['&lt;at type=&quot;all&quot;/&gt; **a**']");
    expect_pieces("&&&", false, 2, "['&amp;&amp;','&amp;']");
    expect_pieces("a\n b\n\nc\n", false, 99, "['a\\n b<br/><br/>c']");
}

Test(satori, markdown_becomes_styles)
{
    expect_pieces("🦊 **a *b* c** ~~d~~", true, 99, "['🦊 <b>a <i>b</i> c</b> <s>d</s>']");
    expect_pieces("**aaaa bbbb**", true, 5, "['<b>aaaa</b>','<b>bbbb</b>']");
    expect_pieces("> a\n> b", true, 99, "['&gt; a\\n&gt; b']");
    expect_pieces("```c\na<b\nc\n```", true, 99, "['<code>a&lt;b\\nc</code>']");
}

Test(satori, only_one_person_of_this_platform_is_mentioned)
{
    const ndfc_value *group = json("{'platform':'p','id':'bot','channel_id':'c'}");
    expect_json_take(outgoing_addressed(group, "\"/>", "p/@a:b", "x"),
                     "'<quote id=`&quot;/&gt;`/><at id=`@a:b`/> x'");
    const char *nobody[] = {"p/all", "p/HERE", "p/&12", "p/1><@2", "q/7", "7", ""};
    for (size_t i = 0; i < NDFC_COUNT(nobody); i++)
        expect_json_take(outgoing_addressed(group, "", nobody[i], "x"), "'x'");
}

Test(satori, a_quote_has_the_id_that_the_server_knows)
{
    const ndfc_value *chat = json("{'platform':'p','id':'bot','channel_id':'c'}");
    expect_json_take(outgoing_addressed(chat, "a@b@1800003600000", "", "x"),
                     "'<quote id=`a@b`/>x'");
    expect_json_take(outgoing_addressed(chat, "a@163", "", "x"), "'<quote id=`a@163`/>x'");
    expect_json_take(outgoing_addressed(chat, "event:3:1500", "", "x"), "'x'");
}
